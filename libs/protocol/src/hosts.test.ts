// No test here makes a connection.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { covers, nameOf, parseUrl, targetOf, usualPattern } from "./hosts.ts";

const at = (authority) => targetOf(URL.parse(`https://${authority}`));

test.each([
  ["Example.COM.", "example.com", 443],
  ["bücher.example:8443", "xn--bcher-kva.example", 8443],
  ["0x7f.1", "127.0.0.1", 443],
  ["2130706433", "127.0.0.1", 443],
  ["good.example@other.example", "other.example", 443],
  ["[0:0::1]", "[::1]", 443],
])("%s has one name", (given, host, port) => {
  expect(at(given)).toEqual({ host, port });
});

test.each(["*.example.com", "a..b", "a.example:0", "a,b", `${"a.".repeat(130)}com`])("%s is no host", (given) => {
  expect(at(given)).toBeUndefined();
});

test.each([
  ["*.Bücher.example.:8443", "*.xn--bcher-kva.example:8443"],
  ["my_host:80", "my_host:80"],
  ["[0:0::1]:443", "[::1]:443"],
])("the pattern %s is %s", (given, usual) => {
  expect(usualPattern(given)).toBe(usual);
});

test.each([
  ...["", "*", "*.", "a.*.example", "*.*.example", "*.0.0.1", "*.[::1]", ".example.com", "a..b", "a,b", "a b", "::1"],
  ...["a:0", "a:080", "a:65536", "a:", "me@a", "a/", "https://a", "10.0.0.0/8", "[abc.de]", "1.2.3.256", "%2a.example"],
])("%j is no pattern", (given) => {
  expect(usualPattern(given)).toBeUndefined();
});

test("a URL whose host is too long to be one is not parsed", () => {
  const long = "%E4%B8%80".repeat(200);
  expect(["http://", "http:///", "http://\\", "http://\t/"].map((start) => parseUrl(start + long))).toEqual(
    Array(4).fill(null),
  );
  expect(parseUrl(`HTTPS://a.example/${long}`).pathname).toBe(`/${long}`);
});

test("a pattern covers its own name or those below it, on its own port or on all", () => {
  const name = fc.array(fc.constantFrom("a", "b", "ab"), { minLength: 1, maxLength: 3 }).map((all) => all.join("."));
  const pattern = fc.tuple(fc.constantFrom("", "*."), name, fc.constantFrom("", "."), fc.constantFrom("", ":8", ":80"));
  const target = fc.record({ host: name, port: fc.constantFrom(8, 80) });
  const holds = fc.property(pattern, target, (parts, { host, port }) => {
    const [wildcard, listed, , listedPort] = parts;
    const expected =
      (wildcard ? host.endsWith(`.${listed}`) : host === listed) && [`:${port}`, ""].includes(listedPort);
    const written = parts.join("").toUpperCase();
    for (const text of [written, usualPattern(written)]) expect(covers([text], nameOf({ host, port }))).toBe(expected);
  });
  fc.assert(holds, { seed: 1, numRuns: 2_000 });
});
