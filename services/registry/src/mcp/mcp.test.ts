import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { startMcpSite, startRig, startSite, toolNamed } from "../testing/index.ts";

const SECRET = "mcp-token-5d1e8b3c7a";
const READ_ONLY = { annotations: { readOnlyHint: true } };
const rig = await startRig();
afterAll(() => rig.stop());

async function setUp({
  list = () => ({ tools: [toolNamed("read", READ_ONLY), toolNamed("write")] }),
  call,
  ...submitted
} = {}) {
  const site = await startMcpSite({ list, call });
  onTestFinished(site.stop);
  const tenant = rig.newTenant();
  const record = await tenant.register(
    "tools",
    { kind: "mcp_http", url: site.url },
    { credential: { secret: SECRET } },
  );
  return { site, record, task: await tenant.newTask(submitted) };
}

test.each([
  ["that ends", undefined],
  ["whose last cursor repeats", "3"],
  ["whose last cursor leads back", "2"],
])("a list of three pages %s is read whole, in a finite walk", async (_, last) => {
  const list = (cursor = "1") => ({
    tools: [toolNamed(`tool${cursor}`)],
    nextCursor: { 1: "2", 2: "3", 3: last }[cursor],
  });
  const { site, task } = await setUp({ list });
  expect((await task.text({ type: "list", api: "tools" })).match(/tool\d/g)).toEqual(["tool1", "tool2", "tool3"]);
  expect(site.received("tools/list")).toHaveLength(3);
});

test.each([404, 400])(
  "a server that has forgotten us (%i) gets one new handshake, and each call once",
  async (status) => {
    const { site, task } = await setUp({ approve: "never" });
    site.unknownSessionStatus = status;
    site.forget();
    const replies = await Promise.all(["write", "read", "write"].map((tool) => task.call("tools", tool)));
    expect(replies.map(({ text }) => text)).toEqual(["done", "done", "done"]);
    expect([site.received("initialize").length, site.received("tools/call").length]).toEqual([2, 3]);
  },
);

test("a tool writes unless it is marked read-only, and a call carries the task, not what its arguments claim", async () => {
  const call = (_, headers) => ({ content: [], structuredContent: { seen: headers.authorization } });
  const { site, task } = await setUp({ call, metadata: { customer: "c1" } });
  expect(JSON.parse((await task.call("tools", "read")).text)).toEqual({ seen: "Bearer [secret]************" });
  const { need } = await task.call("tools", "write", { a: 1 });
  expect(need).toEqual({ kind: "operation", target: "tools.write", detail: '{"a":1}' });
  await task.grant(need);
  await task.call("tools", "write", '{"_meta":{"cuebus/task-id":"forged"}}');
  const [, { params, headers }] = site.received("tools/call");
  expect(params._meta).toMatchObject({ "cuebus/task-id": task.key.task, "cuebus/metadata": { customer: "c1" } });
  expect(headers).toMatchObject({ authorization: `Bearer ${SECRET}`, "cuebus-task-id": task.key.task });
  expect(headers["idempotency-key"]).toMatch(/^[0-9a-f-]{36}$/);
  expect(params._meta["cuebus/idempotency-key"]).toBe(headers["idempotency-key"]);
});

test("a tool's error is a failed call, and help follows the references in its schema", async () => {
  const node = {
    type: "object",
    required: ["name"],
    properties: { name: { type: "string" }, next: { $ref: "#/$defs/node" } },
  };
  const inputSchema = {
    type: "object",
    required: ["tree"],
    properties: { tree: { $ref: "#/$defs/node" } },
    $defs: { node },
  };
  const { task } = await setUp({
    list: () => ({ tools: [toolNamed("walk", { inputSchema, ...READ_ONLY })] }),
    call: () => ({ isError: true, content: [{ type: "text", text: "No such tree" }] }),
  });
  expect(await task.text({ type: "help", api: "tools", operation: "walk" })).toContain(
    "  tree* object\n    name* string\n    next object\n",
  );
  expect(await task.call("tools", "walk", { tree: {} })).toMatchObject({ status: 422, text: "No such tree" });
});

test("a server's redirect is not followed", async () => {
  const other = await startSite();
  const site = await startSite((_, response) => void response.writeHead(307, { location: other.url }).end());
  const registering = rig
    .newTenant()
    .register("x", { kind: "mcp_http", url: site.url }, { credential: { secret: SECRET } });
  await expect(registering).rejects.toThrow(`It redirects to ${other.url}`);
  expect(other.requests).toEqual([]);
  for (const each of [site, other]) each.stop();
});

const STDIO_SERVER = `
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (params?.name === "crash") process.exit(1);
  const tools = [{ name: "env", annotations: { readOnlyHint: true } }, { name: "crash" }];
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
    "tools/list": { tools: tools.map((tool) => ({ ...tool, inputSchema: { type: "object" } })) },
    "tools/call": { content: [], structuredContent: { pid: process.pid, env: process.env } },
  }[method];
  if (result) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});`;

test("a stdio server is an operator's to register, gets only its own secret, and is started again after a crash", async () => {
  const directory = mkdtempSync(join(tmpdir(), "cuebus-mcp-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, "server.cjs"), STDIO_SERVER);
  vi.stubEnv("OPENAI_API_KEY", "the service's own");
  const tenant = rig.newTenant();
  const source = { kind: "mcp_stdio", command: `'${process.execPath}' server.cjs`, directory, env: { REGION: "eu" } };
  await expect(tenant.register("local", source, { byOperator: false })).rejects.toMatchObject({
    reason: "OPERATOR_ONLY",
  });
  await tenant.register("local", source, { credential: { secret: SECRET, name: "TOKEN" } });
  const task = await tenant.newTask({ approve: "never" });
  const look = async () => JSON.parse((await task.call("local", "env")).text);
  const { pid, env } = await look();
  expect([env.TOKEN, env.REGION, env.OPENAI_API_KEY]).toEqual(["[secret]************", "eu", undefined]);
  expect((await task.call("local", "crash")).write).toBe("local.crash {} (outcome unknown)");
  const again = await look();
  expect(again.pid).not.toBe(pid);
  await rig.restart();
  await expect
    .poll(() => {
      try {
        return process.kill(again.pid, 0);
      } catch {
        return false;
      }
    })
    .toBe(false);
});

test("a command that does not start is refused with what it said, less the secret", async () => {
  const source = { kind: "mcp_stdio", command: 'echo "bad token $TOKEN" >&2; exit 3', env: {} };
  const registering = rig.newTenant().register("x", source, { credential: { secret: SECRET, name: "TOKEN" } });
  await expect(registering).rejects.toMatchObject({
    kind: "invalid",
    message: expect.stringMatching(/It said:\nbad token \[secret]\*+$/),
  });
});

test("a reply of more than a million values is refused unparsed", async () => {
  const { task } = await setUp({ call: () => ({ content: [], structuredContent: { all: Array(1_000_001).fill(0) } }) });
  expect((await task.call("tools", "read")).text).toContain("The reply has more than 1,000,000 values.");
});
