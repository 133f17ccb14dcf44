import { expect, test } from "vitest";
import { described } from "../testing/site.ts";
import { importOpenApi } from "./import.ts";

const FILE = "file:///api.json";
const ONE = { "/a": { get: {} } };
const at = (url, more) => ({ servers: [{ url, ...more }] });
const variable = (url, value) => at(url, { variables: { v: { default: value } } });
const swagger = (more) => ({ openapi: undefined, swagger: "2.0", ...more });

/** `found` is where the description's URL led. */
function read(more, { asked = FILE, found = asked, base = undefined, placements = [{ scheme: "bearer" }] } = {}) {
  const bytes = Buffer.from(JSON.stringify(described(ONE, more)));
  return importOpenApi(
    asked,
    base,
    async () => ({ url: found, name: "api.json", bytes }),
    async () => placements,
  );
}

test.each([
  ...["your-domain.atlassian.net", "api.example.com", "a.api.test", "localhost", "mycompany.zendesk.com"]
    .concat("ACME.service-now.com", "accountname.exavault.com", "virtserver.swaggerhub.com", "demo.traccar.org")
    .map((host) => [at(`https://${host}`), "looks like a placeholder"]),
  [at("https://blue.vendor.io", { description: "Replace blue with your team" }), "looks like a placeholder"],
  [swagger({ host: "yourdomain.com" }), "looks like a placeholder"],
  [variable("https://{v}.vendor.io", "eu"), "default of a variable"],
  [variable("http://127.0.0.1:{v}", "8080"), "default of a variable"],
  [variable("{v}", "https://api.vendor.io/v1"), "default of a variable"],
])("%j gets a credential only as the base URL", async (more, why) => {
  await expect(read(more)).rejects.toThrow(new RegExp(`^api.json:1:\\d+: .*${why}. Give --base-url`));
  expect((await read(more, { base: "https://own.example/v1" })).servers).toEqual(["https://own.example/v1"]);
  expect((await read(more, { placements: [] })).servers).toHaveLength(1);
});

test.each([
  [at("https://api.stripe.com/"), FILE, "https://api.stripe.com"],
  [at("https://ws.api.video"), FILE, "https://ws.api.video"],
  [at("http://orders.shop.svc.cluster.local"), FILE, "http://orders.shop.svc.cluster.local"],
  [variable("https://api.vendor.io{v}", "/v2"), FILE, "https://api.vendor.io/v2"],
  [at("http://localhost:8080/v1"), FILE, "http://localhost:8080/v1"],
  [at("http://localhost/v1"), "http://localhost/api.json", "http://localhost/v1"],
  [{}, "https://api.vendor.io/api.json", "https://api.vendor.io"],
  [swagger({ host: "vendor.io", basePath: "/v1", schemes: ["http", "https"] }), FILE, "https://vendor.io/v1"],
  [swagger({ host: "vendor.io" }), FILE, "https://vendor.io"],
  [swagger({ host: "vendor.io", schemes: ["http"] }), FILE, "http://vendor.io"],
  [swagger({ basePath: "/v1" }), "https://vendor.io/docs/api.json", "https://vendor.io/v1"],
])("%j from %s is taken at its word", async (more, asked, server) => {
  expect((await read(more, { asked })).servers).toEqual([server]);
});

test.each([
  { asked: "https://raw.githubusercontent.com/a/b/main/api.json" },
  { asked: "https://vendor.io/api.json", found: "https://cdn.other.io/api.json" },
])("a description with no server does not give the credential to whoever serves it: %j", async (options) => {
  await expect(read({}, options)).rejects.toThrow("only where the description lies. Give --base-url");
});

test("an operation's own server gets the credential only within the site of the main one", async () => {
  const own = [
    "https://uploads.vendor.co.uk",
    "https://other.co.uk",
    "http://vendor.co.uk",
    "https://your.vendor.co.uk",
  ];
  const paths = { ...Object.fromEntries(own.map((url, n) => [`/${n}`, { get: at(url) }])), ...ONE };
  const { servers, catalog } = await read({ ...at("https://api.vendor.co.uk"), paths });
  expect(servers).toEqual([own[0], "https://api.vendor.co.uk"]);
  expect(catalog.skipped.first.map(({ cause }) => /but (.*)\. Give --base-url/.exec(cause)[1])).toEqual([
    "the credential is for https://api.vendor.co.uk",
    "the credential is for https://api.vendor.co.uk",
    "that looks like a placeholder",
  ]);
});
