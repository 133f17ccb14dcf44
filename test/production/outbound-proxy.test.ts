import { join } from "node:path";
import { createModels } from "@cuebus/models";
import { startMcpSite, toolNamed } from "@cuebus/registry-service/testing";
import { startSite } from "@cuebus/sandbox/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { Network } from "../../services/registry/src/network.ts";
import { folderWith, runHere, startServe } from "../cli/helpers.ts";
import { PROXY_PASSWORD, startCompanyProxy } from "../support/company-proxy.ts";
import { startProvider } from "../support/index.ts";

const KEY = "a-key-of-the-operator-0123456789";
const DESCRIPTION = {
  openapi: "3.0.0",
  info: { title: "Shop", version: "1" },
  paths: { "/a": { get: { operationId: "a" } } },
};
const proxyIs = (url) => Object.fromEntries(["https_proxy", "http_proxy"].map((name) => [name, url]));

test("behind a company's proxy, every way out works, and the host rules hold", async () => {
  const [provider, web, own, mcp] = await Promise.all([
    startProvider(),
    startSite(({ url }) => {
      if (url.startsWith("/search")) return JSON.stringify({ results: [{ title: "A hit", url: "https://hit.test/" }] });
      return url === "/openapi.json" ? JSON.stringify(DESCRIPTION) : `from ${url}\n`;
    }),
    startSite(() => "from loopback\n"),
    startMcpSite({ list: () => ({ tools: [toolNamed("ping")] }) }),
  ]);
  onTestFinished(() => Promise.all([provider.close(), web.stop(), own.stop(), mcp.stop()]));
  const names = ["shop", "search", "docs", "barred", "unlisted", "direct"].map((name) => `${name}.test`);
  using proxy = await startCompanyProxy({
    ...Object.fromEntries([...names, "wiki.internal"].map((name) => [name, web.url])),
    "model.test": new URL(provider.url).origin,
    "tools.test": new URL(mcp.url).origin,
  });
  const folder = folderWith({ "company.pem": proxy.certificate });
  const serve = await startServe([], {
    ...proxyIs(proxy.url),
    no_proxy: ".direct.test",
    NODE_USE_ENV_PROXY: "1",
    CUEBUS_PROVIDERS: JSON.stringify({ near: { baseUrl: provider.url } }),
    NODE_EXTRA_CA_CERTS: join(folder, "company.pem"),
    ...{ CUEBUS_HOME: join(folder, "home"), CUEBUS_API_KEY: KEY, CUEBUS_REVIEW: "false" },
    ...{ OPENAI_BASE_URL: "https://model.test/v1", CUEBUS_MODEL: "scripted", CUEBUS_SEARXNG_URL: "http://search.test" },
    CUEBUS_ALLOWED_HOSTS: `docs.test,barred.test,direct.test,refused.test,wiki.internal,${own.host}`,
    CUEBUS_DENIED_HOSTS: "barred.test",
  });
  const cuebus = async (...args) => {
    const { status, stderr } = await runHere(args, { CUEBUS_URL: serve.grpc, CUEBUS_API_KEY: KEY });
    expect(status, stderr).toBe(0);
  };
  await cuebus("api", "add", "shop", "--openapi", "https://shop.test/openapi.json", "--base-url", "http://shop.test");
  await cuebus("api", "add", "tools", "--mcp", "https://tools.test/mcp");

  const steps = [
    ["api call shop a; api call tools ping", /from \/a\s+done/],
    ["curl -sS https://docs.test/tls http://docs.test/plain", /^from \/tls\nfrom \/plain\n$/],
    [`node -e 'fetch("https://docs.test/node").then((r) => r.text()).then(console.log)'`, /^from \/node/],
    ["curl -sS --proxytunnel http://docs.test/tunnelled", /^from \/tunnelled/],
    ["curl -s --proxytunnel -H 'upgrade: websocket' http://docs.test", /docs.test:80 \(the proxy \S+ answered 403/],
    [`curl -sS ${own.url}; curl -sS --proxytunnel ${own.url}`, /^(from loopback\n){2}$/],
    ["curl -s https://barred.test http://barred.test", /the operator has barred/],
    ["curl -s https://unlisted.test http://unlisted.test", /not an allowed host/],
    ["curl -s https://wiki.internal http://wiki.internal", /a private address/],
    ["curl -s https://direct.test", /could not be resolved/],
    ["curl -s https://refused.test", new RegExp(`the proxy ${proxy.host} answered 403`)],
    ["env | grep -c ana:", /^0/],
  ];
  const job = provider.job({
    steps: [
      ...steps.map(([command]) => ({ calls: [{ name: "shell", args: { command } }] })),
      { calls: [{ name: "web_search", args: { query: "anything" } }] },
    ],
  });
  await cuebus("run", "--approve", "never", "-q", job.prompt);

  await cuebus("run", "--model", "near/scripted", "-q", provider.job({ steps: [] }).prompt);

  expect(job.results).toEqual(
    [...steps.map(([, result]) => result), /A hit/].map((result) => expect.stringMatching(result)),
  );
  const reached = proxy.asked.map((line) => /[\w.]+\.(test|internal)|127\.0\.0\.1/.exec(line)[0]);
  expect([...new Set(reached)].sort()).toEqual(
    ["docs", "model", "refused", "search", "shop", "tools"].map((name) => `${name}.test`),
  );
  expect(proxy.asked.filter((line) => line === "CONNECT model.test:443").length).toBeLessThan(steps.length);
  expect(JSON.stringify([web.requests, own.requests, mcp.requests])).not.toContain("proxy-authorization");
  expect(serve.stderr).not.toContain(PROXY_PASSWORD);
});

test.each(["https", "http"])("a proxy that wants a login or is down is named as the cause, over %s", async (scheme) => {
  using proxy = await startCompanyProxy({});
  const closed = await startSite();
  closed.stop();
  const network = new Network(5_000);
  onTestFinished(() => network.close().then(() => void vi.unstubAllEnvs()));
  for (const [address, cause] of [
    [`ana:wrong-password@${proxy.host}`, `the proxy ${proxy.host} answered 407. Give its login`],
    [closed.host, `the proxy ${closed.host}`],
  ]) {
    vi.stubEnv(`${scheme}_proxy`, `http://${address}`);
    const models = createModels({ openaiBaseUrl: `${scheme}://model.test/v1`, model: "scripted" });
    const prompt = { functions: [], messages: [{ role: "user", text: "Hello" }], cacheKey: "key" };
    const failures = await Promise.allSettled([
      models.complete(await models.describe(), prompt, { signal: new AbortController().signal }),
      network.send({ method: "GET", url: new URL(`${scheme}://shop.test/`), headers: {} }, "public", "test"),
    ]);
    const message = expect.stringContaining(cause);
    expect(failures).toMatchObject([
      { reason: { kind: "unreachable", message } },
      { reason: { reason: "UNREACHABLE", message } },
    ]);
    expect(failures.map(({ reason }) => reason.message).join()).not.toContain("wrong-password");
  }
});

test("a tenant's API reaches no private name or address by way of the proxy", async () => {
  using proxy = await startCompanyProxy({});
  const network = new Network(5_000);
  onTestFinished(() => network.close().then(() => void vi.unstubAllEnvs()));
  for (const [name, value] of Object.entries(proxyIs(proxy.url))) vi.stubEnv(name, value);
  for (const url of ["https://wiki.internal", "http://wiki.internal", `http://${proxy.host}`]) {
    const sent = network.send({ method: "GET", url: new URL(url), headers: {} }, "public", "test");
    await expect(sent).rejects.toMatchObject({ reason: "PRIVATE_ADDRESS" });
  }
  expect(proxy.asked).toEqual([]);
});
