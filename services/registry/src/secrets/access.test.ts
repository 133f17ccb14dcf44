import { apiTable } from "@cuebus/registry";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { NOTES_API, SECRET_KEY, startMcpSite, startRig, startSite, textResult, toolNamed } from "../testing/index.ts";
import { Vault } from "./vault.ts";

const KEY = "AAHdq7cvCH1vGWJxfSeofSAs0K5PALDsaw";
const rig = await startRig();
const site = await startSite(({ url, headers }) => ({ url, keys: [headers["api-key"], headers["app-key"]] }));
afterAll(() => Promise.all([rig.stop(), site.stop()]));

/** As a replica of 0.1.0 would, which knows of one credential, no token, and no mark in a URL. */
const openAsBefore = (tenant, { name, revision, sealed }) =>
  new Vault(SECRET_KEY).open(sealed, `${tenant.name}/${name}/${revision}`, z.unknown());

test("two credentials are both sent and masked, and 0.1.0 opens only a record that it can use whole", async () => {
  const tenant = rig.newTenant();
  const header = (name) => ({ type: "apiKey", in: "header", name });
  const components = { securitySchemes: { a: header("Api-Key"), b: header("App-Key") } };
  const description = { ...NOTES_API, components, security: [{ a: [], b: [] }] };
  const [app, api] = ["APP_KEY", "API_KEY"].map((label) => ({ label, secret: `the-${label}-1234` }));
  const one = await tenant.registerOpenApi("notes", description, site.url, { credential: api });
  expect(one.missingCredentials).toMatchObject([{ name: "App-Key", operationCount: 2 }]);
  expect(openAsBefore(tenant, one)).toMatchObject({ secret: api.secret });

  const two = await tenant.registerOpenApi("notes", description, site.url, { credential: app, moreCredentials: [api] });
  expect(() => openAsBefore(tenant, two)).toThrow("another CUEBUS_SECRET_KEY");
  const { text } = await (await tenant.newTask()).call("notes", "listNotes");
  expect(site.requests.at(-1).headers).toMatchObject({ "api-key": api.secret, "app-key": app.secret });
  expect(JSON.parse(text).keys).toEqual(["[secret]********", "[secret]********"]);
});

test.each([
  [`/bot110201543:${KEY}`, undefined],
  ["/v1/plainword", ["plainword"]],
])("the key in the base URL %s is sent, and is neither stored in the clear nor shown", async (path, urlKeys) => {
  const tenant = rig.newTenant();
  const record = await tenant.registerOpenApi("bot", NOTES_API, site.url + path, { urlKeys });
  const catalog = await rig.bus.blobsOf({ tenant: tenant.name, kind: "api", id: record.revision }).get(record.catalog);
  const task = await tenant.newTask();
  const replies = [
    await task.call("bot", "createNote", { body: {} }),
    await task.call("bot", "listNotes", { q: "[secret]" }),
  ];
  expect(site.requests.at(-1).url).toBe(`${path}/notes?q=%5Bsecret%5D`);
  expect(replies[0].need.detail).toMatch(/^POST http:\/\/[\d.:]+(\/v1)?\/\[secret]\/notes/);
  expect(JSON.stringify([record, String(catalog), replies])).not.toContain(urlKeys?.[0] ?? KEY);
  expect(() => openAsBefore(tenant, record)).toThrow();
});

test("a key that 0.1.0 stored in a base URL still works, and is now masked", async () => {
  const tenant = rig.newTenant();
  const record = await tenant.registerOpenApi("bot", NOTES_API, `${site.url}/here`);
  const blobs = rig.bus.blobsOf({ tenant: tenant.name, kind: "api", id: record.revision });
  const catalog = await blobs.put(Buffer.from(String(await blobs.get(record.catalog)).replaceAll("/here", `/${KEY}`)));
  const target = { kind: "openapi", servers: [`${site.url}/${KEY}`] };
  await apiTable(rig.bus, tenant.name).update("bot", () => ({ ...record, target, catalog }));
  await rig.restart();
  const reply = await (await tenant.newTask()).call("bot", "listNotes");
  expect([reply.status, site.requests.at(-1).url]).toEqual([200, `/${KEY}/notes`]);
  expect(JSON.stringify(reply)).not.toContain(KEY);
});

test("keys in an MCP server's path and query are masked in its replies, and in the errors of registering", async () => {
  const tools = [toolNamed("read", { annotations: { readOnlyHint: true } })];
  const mcp = await startMcpSite({ list: () => ({ tools }), call: () => textResult(mcp.requests.at(-1).url) });
  onTestFinished(mcp.stop);
  const tenant = rig.newTenant();
  const source = { kind: "mcp_http", url: `${mcp.url}/s/${KEY}==/mcp?profile=work&apiKey=tv-1234` };
  expect((await tenant.register("tools", source)).target.url).toBe(
    `${mcp.url}/s/[secret]/mcp?profile=work&apiKey=[secret2]`,
  );
  const { text } = await (await tenant.newTask()).call("tools", "read");
  expect(text).toMatch(/^\/s\/\[secret]\*+\/mcp\?profile=work&apiKey=\*{7}\s*$/);
  mcp.answer = ({ url }, response) => void response.writeHead(500).end(`Cannot POST ${url}`);
  await expect(rig.newTenant().register("tools", source)).rejects.toThrow(/Cannot POST \/s\/\[secret]\*+\/mcp/);
});

test("a task's errors quote no part of an MCP server's path or query, whatever it looks like", async () => {
  const tools = [toolNamed("read", { annotations: { readOnlyHint: true } })];
  const mcp = await startMcpSite({ list: () => ({ tools }), call: () => textResult("my-key") });
  onTestFinished(mcp.stop);
  const tenant = rig.newTenant();
  await tenant.register("tools", { kind: "mcp_http", url: `${mcp.url}/my-key/k9/mcp?t=opensesame` });
  const connected = await tenant.newTask();
  expect((await connected.call("tools", "read")).text.trim()).toBe("my-key");
  for (const status of [500, 404, 307]) {
    mcp.answer = ({ url }, response) => void response.writeHead(status, { location: url }).end(`k9? Not at ${url}`);
    for (const task of [connected, await tenant.newTask()]) {
      const reply = await task.call("tools", "read");
      expect(reply.text).toContain("/…/…/…?t=…");
      expect(JSON.stringify(reply)).not.toMatch(/my-key|\bk9|opensesame/);
    }
  }
});

test("a stdio server's variables are masked, but for its settings", async () => {
  const env = { SERVICE_TOKEN: "abc-123-def", OTHER: "another value", DEBUG: "true", CACHE: "/tmp" };
  const source = { kind: "mcp_stdio", command: "echo $SERVICE_TOKEN $OTHER $DEBUG $CACHE >&2", env };
  await expect(rig.newTenant().register("x", source)).rejects.toThrow("[secret]*** [secret]***** true /tmp");
});
