// No test here makes a connection.

import { targetOf } from "@cuebus/protocol/hosts";
import { expect, test } from "vitest";
import { SandboxSettings } from "../settings.ts";
import { Rules } from "./rules.ts";

const rulesOf = (settings = {}, { allowHosts = [], byOperator = false } = {}) =>
  new Rules(SandboxSettings.parse(settings), { named: allowHosts, vouched: byOperator ? allowHosts : [] });
const at = (authority) => targetOf(URL.parse(`https://${authority}`));

test("nothing is allowed by default, and a pattern covers only what it says", () => {
  expect(rulesOf().allows(at("example.com"))).toBe(false);
  const rules = rulesOf({ allowedHosts: ["*.example.com"] }, { allowHosts: ["example.org:443", "0.0.0.0/0"] });
  const hosts = "a.b.example.com example.org example.com badexample.com a.example.com.test example.org:22 8.8.8.8";
  expect(hosts.split(" ").filter((host) => rules.allows(at(host)))).toEqual(["a.b.example.com", "example.org"]);
});

test.each([
  ..."127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 224.0.0.1".split(" "),
  ..."::1 :: fe80::1 fe80::1%eth0 fd00:ec2::254 ::ffff:10.0.0.1 ::ffff:7f00:1 64:ff9b::a00:1 2002:a00:1::".split(" "),
])("an allowed name that leads to %s is barred", (address) => {
  const rules = rulesOf({ allowedHosts: ["example.com"] }, { allowHosts: ["example.com:443"], byOperator: true });
  expect(rules.bars(at("example.com"), address, [])).toBe("PRIVATE_ADDRESS");
});

test("a public address is open, unless it is the machine's own or denied", () => {
  const rules = rulesOf({ deniedHosts: ["9.9.9.0/24", "8.8.4.4", "*.ads.example"], privateHosts: ["9.9.9.9"] });
  const bars = (address) => rules.bars(at("example.com"), address, ["1.2.3.4"]);
  expect(["8.8.8.8", "2606:4700::1111"].map(bars)).toEqual([undefined, undefined]);
  expect(["1.2.3.4", "::ffff:1.2.3.4"].map(bars)).toEqual(["PRIVATE_ADDRESS", "PRIVATE_ADDRESS"]);
  expect(new Set(["9.9.9.9", "::ffff:9.9.9.9", "8.8.4.4", "::ffff:8.8.4.4"].map(bars))).toEqual(
    new Set(["HOST_DENIED"]),
  );
  expect(rules.denies(at("x.ads.example."))).toBe(true);
});

test.each([
  [{ privateHosts: ["10.0.0.0/8"] }, {}, true],
  [{ privateHosts: ["*.corp.example"] }, {}, true],
  [{ privateHosts: ["10.0.0.5:443"] }, {}, true],
  [{ allowedHosts: ["10.0.0.5"] }, {}, true],
  [{}, { allowHosts: ["10.0.0.5:443"], byOperator: true }, true],
  [{ privateHosts: ["10.0.0.5:80", "10.1.0.0/16"] }, {}, false],
  [{}, { allowHosts: ["10.0.0.5"], byOperator: true }, false],
  [{}, { allowHosts: ["10.0.0.5:443"] }, false],
])("only an operator lists a private address: %j %j", (settings, task, isOpen) => {
  expect(rulesOf(settings, task).bars(at("git.corp.example"), "10.0.0.5", []) === undefined).toBe(isOpen);
});

test("a loopback name means the sandbox itself until something lists it", () => {
  const own = (settings, registered = []) => rulesOf(settings).ownNames(registered).join(" ");
  expect(own({ allowedHosts: ["example.com"] })).toBe("localhost 127.0.0.1 ::1 0.0.0.0 sandbox");
  expect(own({ privateHosts: ["127.0.0.0/8", "[::1]:80"] })).toBe("localhost 0.0.0.0 sandbox");
  expect(own({}, ["localhost:3000"])).toBe("127.0.0.1 ::1 0.0.0.0 sandbox");
});

test("a list with a URL in it is refused with the form to use", () => {
  for (const list of ["allowedHosts", "deniedHosts", "privateHosts"]) {
    expect(SandboxSettings.safeParse({ [list]: ["https://example.com"] }).error.message).toContain("Give HOST");
  }
});

test("the operator's lists take the names that a task's does", () => {
  const rules = rulesOf({ allowedHosts: ["*.Bücher.example:443"], deniedHosts: ["ads.BÜCHER.example."] });
  expect([rules.allows(at("www.bücher.example")), rules.denies(at("ads.bücher.example"))]).toEqual([true, true]);
});

test.each(["010.0.0.1", "0x7f.1", "[2001:db8:0::1]", "[::ffff:10.0.0.1]"])(
  "in the operator's lists, the odd spelling %s bars its address and opens nothing",
  (entry) => {
    expect(rulesOf({ deniedHosts: [entry] }).denies(at(entry))).toBe(true);
    const rules = rulesOf({ allowedHosts: [entry], privateHosts: [entry] });
    const address = at(entry).host.replace(/[[\]]/g, "");
    expect([rules.allows(at(entry)), rules.bars(at(entry), address, [address])]).toEqual([false, "PRIVATE_ADDRESS"]);
  },
);
