import { expect, test } from "vitest";
import { proxyFor, proxySecrets, proxyVariables } from "./choose.ts";

const BOTH = { HTTPS_PROXY: "http://secure.test:3128", HTTP_PROXY: "plain.test:8080" };
const by = (url, env = {}) => proxyFor(new URL(url), { ...BOTH, ...env })?.url.host;

test("each scheme has its variable, and the name in lower case counts first", () => {
  expect([by("https://a.test"), by("http://a.test")]).toEqual(["secure.test:3128", "plain.test:8080"]);
  expect(by("https://a.test", { https_proxy: " https://other.test/ " })).toBe("other.test");
  expect(by("https://a.test", { https_proxy: "" })).toBe("secure.test:3128");
  expect(by("http://a.test", { HTTP_PROXY: "" })).toBeUndefined();
});

test.each([
  "localhost",
  "LOCALHOST.",
  "app.localhost",
  "127.0.0.1",
  "127.8.9.1",
  "0x7f.1",
  "0.0.0.0",
  "[::1]",
  "[::ffff:127.0.0.1]",
  "169.254.1.1",
])("%s never goes by the proxy", (host) =>
  expect([by(`http://${host}:8000`), by(`https://${host}`)]).toEqual([undefined, undefined]),
);

test.each([
  ["*", ["a.test", "10.0.0.1"], []],
  ["corp.test", ["corp.test", "api.corp.test", "corp.test."], ["mycorp.test", "corp.test.evil.test"]],
  [" .Corp.test , *.b.test;c.test", ["corp.test", "x.corp.test", "x.b.test", "c.test"], ["a.test"]],
  ["a.test:8443,b.test:443", ["a.test:8443", "b.test"], ["a.test", "b.test:8443"]],
  ["10.0.0.0/8,192.168.1.5,0.1", ["10.2.3.4", "192.168.1.5:81"], ["11.0.0.1", "192.168.1.50", "10.test"]],
  ["fd00::/8,[2001:db8::1]:444,2001:db8::2", ["[fd12::1]", "[2001:db8::1]:444", "[2001:db8:0::2]"], ["[2001:db8::1]"]],
  ["10.0.0.0/99,10.0.0.0/x,:,.", [], ["10.0.0.1", "a.test"]],
])("NO_PROXY=%s", (NO_PROXY, direct, proxied) => {
  const hosts = [...direct, ...proxied];
  expect(hosts.filter((host) => !by(`https://${host}`, { NO_PROXY }))).toEqual(direct);
});

test("a login goes in a header, and is in nothing that may be shown", () => {
  const env = { HTTPS_PROXY: "http://CORP%5Cana:p%40ss+100%@proxy.test:3128" };
  const { url, headers } = proxyFor(new URL("https://a.test"), env);
  expect(url.href).toBe("http://proxy.test:3128/");
  expect(headers).toEqual({ "proxy-authorization": `Basic ${btoa("CORP\\ana:p@ss+100%")}` });
  expect(proxySecrets(env)).toEqual(["p%40ss+100%", "p@ss+100%"]);
  expect(() => by("https://a.test", { HTTPS_PROXY: "socks5://ana:secret@proxy.test" })).toThrow(
    /^HTTPS_PROXY must be an http or https address, such as http:\/\/proxy.example:3128.$/,
  );
});

test("a program that we start gets the proxy, with loopback left out", () => {
  expect(proxyVariables({ NO_PROXY: "a.test" })).toEqual({});
  expect(proxyVariables({ HTTPS_PROXY: "http://p.test", NO_PROXY: "a.test" })).toEqual({
    ...{ HTTPS_PROXY: "http://p.test", https_proxy: "http://p.test", NODE_USE_ENV_PROXY: "1" },
    ...{ NO_PROXY: "localhost,127.0.0.1,::1,a.test", no_proxy: "localhost,127.0.0.1,::1,a.test" },
  });
});
