// Remote A2A agents, on the official SDK's server.
import { api, CuebusClient } from "@cuebus/client/source";
import { apiTable, listApis } from "@cuebus/registry";
import { startRegistry } from "@cuebus/registry-service";
import { startSite } from "@cuebus/registry-service/testing";
import { startAgentSite } from "@cuebus/registry-service/testing/a2a";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import {
  atOnce,
  call,
  eventsOf,
  firstEvents,
  gate,
  newFolder,
  requestsOf,
  type Stack,
  spawnServe,
  startStack,
} from "../support/index.ts";

const SECRET_KEY = "a key that only the tests use";
const SECRET = "rk-7f3a9c1e5b2d8f60a4c7";
const KEYED = {
  securitySchemes: { key: { apiKeySecurityScheme: { location: "header", name: "X-Key" } } },
  securityRequirements: [{ schemes: { key: {} } }],
};

let stack: Stack;
let made = 0;
beforeAll(async () => {
  stack = await startStack();
  await stack.start("registry", (common) => startRegistry({ ...common, secretKey: SECRET_KEY }));
});
afterAll(() => stack.stop());

const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000 });
const base64 = (text: string) => Buffer.from(text).toString("base64");
const submit = (agent: string, options = {}) => stack.submit("Do it.", { agent, ...options });
const failureOf = async (agent: string, options = {}) => (await submit(agent, options)).result().catch(String);

async function newSite(options = {}) {
  const site = await startAgentSite(options);
  onTestFinished(site.stop);
  return site;
}

async function remote(act, options = {}, adding = {}) {
  const [site, name] = [Object.assign(await newSite(options), { act }), `remote-${++made}`];
  return { site, name, added: await stack.client.addRemoteAgent(name, site.url, adding) };
}

/** An agent that has said "begun", and goes on when it is let. */
async function held(options = {}, adding = {}) {
  const hold = gate();
  const act = async (task) => {
    task.status("WORKING", "begun");
    task.artifact("a", ["one, "]);
    await hold.pass();
    task.artifact("a", ["two"], true);
    task.status("COMPLETED");
  };
  const agent = await remote(act, options, adding);
  const task = await submit(agent.name);
  await firstEvents(task, "agentProgressed");
  return { ...agent, task, hold };
}

test.for([{ binding: "JSONRPC" }, { binding: "HTTP+JSON" }, { binding: "JSONRPC", version: "0.3", streaming: false }])(
  "the planner's child by %o gets its files and schema, asks, and returns a value and files",
  async (options) => {
    const { site, name } = await remote((task) => {
      if (!task.isAnswer) return task.status("INPUT_REQUIRED", "Which year?");
      task.artifact("file", [{ raw: base64("first "), filename: "out/report.md" }]);
      task.artifact("file", [{ raw: base64("second"), filename: "out/report.md" }], true);
      task.artifact("value", [{ data: { year: task.message.parts[0].text } }]);
      task.status("COMPLETED", "Done.");
    }, options);
    const schema = { type: "object", required: ["year"] };
    const args = { agent: name, instruction: "Sum it.", files: ["in.csv"], output_schema: schema };
    const job = stack.provider.job({ steps: [call("delegate", args)] });
    const files = ["in.csv", "other.csv"].map((path) => ({ path, content: path }));
    const task = await stack.submit(job, { agent: "planner", files });
    const [asked] = await firstEvents(task, "inputRequested");
    expect(asked).toMatchObject({ request: { kind: api.InputKind.INPUT_KIND_QUESTION, text: "Which year?" } });
    expect(asked?.agent).not.toBe("root");
    await task.answer("1999");
    await task.result();

    expect(job.results).toEqual([`[Saved in the workspace: out/report.md]\n{"year":"1999"}`]);
    expect(await task.readText("file:out/report.md")).toBe("first second");
    expect(site.messages.map(({ parts }) => parts)).toEqual([
      [
        { text: expect.stringMatching(/^Sum it\.\n\n.*in.csv\n\n.*"required":\["year"]/) },
        { raw: base64("in.csv"), filename: "in.csv", mediaType: "text/csv" },
      ],
      [{ text: "1999" }],
    ]);
  },
);

test("the credential goes where the card says, to the agent's origin alone, and comes back nowhere", async () => {
  const elsewhere = await startSite(() => "private");
  onTestFinished(elsewhere.stop);
  const { site, name, added } = await remote(
    (task) => {
      task.status("WORKING", `using ${SECRET}`);
      task.artifact("a", [`key ${SECRET.slice(0, 9)}`]);
      task.artifact("a", [SECRET.slice(9)], true);
      task.artifact("b", [{ raw: base64(SECRET), filename: "../../.git/key" }]);
      task.artifact("c", [{ url: `${site.url}/own.txt` }, { url: `${site.url}/moved.txt` }]);
      task.status("COMPLETED");
    },
    { card: { ...KEYED, description: `Helps.\n\nWith ${SECRET}. ${"And more. ".repeat(99)}` } },
    { secret: SECRET },
  );
  site.before = ({ url, headers }, response) =>
    (url === "/own.txt" && response.end(headers["x-key"])) ||
    (url === "/moved.txt" && !response.redirect(`${elsewhere.url}/file`));
  const task = await submit(name);
  const mask = "[secret]".padEnd(SECRET.length, "*");
  expect(await task.result()).toMatch(
    `key ${mask}\n\nIts file at ${site.url}/moved.txt could not be fetched: 127.0.0.1 is a private`,
  );
  expect([await task.readText("file:key"), await task.readText("file:own.txt")]).toEqual([mask, mask]);
  expect((await eventsOf(task, "agentProgressed")).map(({ text }) => text)).toEqual([`using ${mask}`]);
  expect(site.requests.map(({ headers }) => headers["x-key"])).toEqual([undefined, SECRET, SECRET, SECRET]);
  expect(added.agent?.description).toMatch(/^Helps\. With \[secret].{270,280}…$/);

  site.before = (_, response) => !response.redirect(307, elsewhere.url);
  expect(await failureOf(name)).toContain(`redirects to ${elsewhere.url}`);
  site.before = ({ headers }, response) => response.status(401).end(`bad key ${headers["x-key"]}`);
  expect(await failureOf(name)).toContain(`HTTP 401: bad key ${mask}`);
  expect(await failureOf(name, { files: [{ path: "k.txt", content: SECRET }] })).toContain("holds a secret");
  expect(elsewhere.requests).toEqual([]);

  const table = apiTable(stack.bus, "default", "a2a-agents");
  const key = { tenant: "default", thread: task.id, task: task.id };
  const stored = [await table.get(name), await Array.fromAsync(stack.bus.journals.read(key))];
  expect(JSON.stringify([stored, await Array.fromAsync(stack.client.listAgents())])).not.toContain(SECRET);
  expect(await listApis(stack.bus, "default")).toEqual([]);
  await stack.client.addAgent(`---\nname: ${name}\ndescription: Ours now.\n---\n`);
  expect(await table.get(name)).toBeUndefined();
});

test("a card that cannot be used is refused with the cause, and another origin gets a credential only if named", async () => {
  const [site, other] = [await newSite(), await newSite()];
  const add = (options = {}, url = site.url, client = stack.client) => client.addRemoteAgent("picky", url, options);
  for (const url of [`${site.url}/a2a`, `${site.url}/.well-known/agent-card.json`])
    expect((await add({}, url)).agent?.endpoint).toMatchObject({ url: `${site.url}/a2a`, binding: "JSONRPC" });
  await expect(add({}, `${site.url}/typo`)).rejects.toThrow("/typo/.well-known/agent-card.json answered HTTP 404");
  await expect(stack.client.addRemoteAgent("planner", site.url)).rejects.toThrow("built-in");

  const tenants = stack.client.service(api.TenantServiceService);
  const { secret } = await tenants.createKey({ tenantId: "guest", name: "k", scope: api.KeyScope.KEY_SCOPE_OPERATOR });
  const guest = new CuebusClient({ url: stack.address, apiKey: secret });
  onTestFinished(() => guest.close());
  await expect(add({}, site.url, guest)).rejects.toMatchObject({ reason: "PRIVATE_ADDRESS" });

  site.card = { ...other.card, ...KEYED };
  expect((await add()).warnings).toEqual([expect.stringContaining('header "X-Key"')]);
  await expect(add({ secret: SECRET })).rejects.toThrow(`add --base-url ${other.url}`);
  await add({ secret: SECRET, baseUrl: other.url });
  site.card = {
    ...site.card,
    supportedInterfaces: [{ url: site.url, protocolBinding: "GRPC", protocolVersion: "1.0" }],
  };
  await expect(add()).rejects.toThrow("offers GRPC 1.0");
  expect(await (await submit("picky")).result()).toBe("Hello.");
  expect(other.requests.map(({ headers }) => headers["x-key"])).toEqual([SECRET]);
});

test("a service's client gets its token where the card says, and the extended card gives the description", async () => {
  const site = await newSite();
  const flows = { clientCredentials: { tokenUrl: `${site.url}/token`, scopes: { work: "" } } };
  const capabilities = { extendedAgentCard: true };
  Object.assign(site.card, { capabilities, securitySchemes: { o: { oauth2SecurityScheme: { flows } } } });
  let tokens = 0;
  site.before = ({ url, headers, body }, response) => {
    if (url === "/token") return response.json({ access_token: `token-number-${++tokens}`, token_type: "Bearer" });
    if (body?.method === "GetExtendedAgentCard")
      return response.json({ jsonrpc: "2.0", id: body.id, result: { description: "Says more." } });
    return url === "/a2a" && headers.authorization !== "Bearer token-number-2" && response.status(401).end();
  };
  site.act = (task) => task.reply("With token-number-2.");
  const { agent } = await stack.client.addRemoteAgent("client", site.url, {
    oauth: { clientId: "c", clientSecret: SECRET },
  });
  expect(agent).toMatchObject({ description: "Says more.", endpoint: { oauth: { scopes: ["work"] } } });
  expect(await (await submit("client")).result()).toBe("With [secret]******.");
});

test("a failure comes in the agent's words, and a task that it keeps open is canceled", async () => {
  const { site, name } = await remote((task) => task.status(state, "No ledger."));
  let state = "";
  for (state of ["FAILED", "REJECTED", "AUTH_REQUIRED"]) expect(await failureOf(name)).toMatch(/failed: .*No ledger\./);
  state = "INPUT_REQUIRED";
  expect(await failureOf(name, { unattended: true })).toContain("cannot go on without an answer, and asks: No ledger.");
  expect(site.messages.at(-1).parts[0].text).toContain("Nobody can be asked");
  await eventually(() => expect(site.requests.filter(({ method }) => method === "CancelTask")).toHaveLength(2));
});

test("a reply that is no stream is taken, and one that is unsound fails the work at once", async () => {
  const { site, name } = await remote(() => {});
  const replyWith = (type: string, text: string) => {
    site.before = (_, response) => response.type(type).end(text);
    return failureOf(name);
  };
  const holding = (part: string) => `{"jsonrpc":"2.0","id":1,"result":{"message":{"parts":[${part}]}}}`;
  expect(await replyWith("json", holding('{"text":"All at once."}'))).toBe("All at once.");
  expect(await replyWith("html", "<html>")).toContain("not A2A");
  const deep = holding(`{"data":${"[".repeat(20_000)}${"]".repeat(20_000)}}`);
  expect(await replyWith("text/event-stream", `data: ${deep}\n\n`)).toContain("nested over 100");
  expect(site.requests).toHaveLength(4);
});

test("a reply that cannot be read fails the work, which is neither sent again nor waited for", async () => {
  const { site, name } = await remote(() => {}, { streaming: false });
  const task = (state: string) => ({ id: "t", status: { state } });
  const cases = [
    ["missing payload", task("TASK_STATE_COMPLETED")],
    ["a state that A2A 1.0 does not know", { task: task("done") }],
    ["has no status", { task: task("TASK_STATE_WORKING") }],
  ];
  for (const [cause, result] of cases) {
    site.before = ({ body }, response) => response.json({ jsonrpc: "2.0", id: body.id, result });
    expect(await failureOf(name)).toContain(cause);
  }
  expect(site.requests.filter(({ method }) => method === "SendMessage")).toHaveLength(cases.length);
});

test("agents that work side by side, and one that names a file that it never saw, destroy nothing", async () => {
  const both = gate();
  const { site, name } = await remote(async (task) => {
    await (site.messages.length === 1 ? both.pass() : both.open());
    task.reply({ raw: base64(task.message.parts[0].text), filename: "notes.txt" });
  });
  const steps = [atOnce(...["A", "B"].map((instruction) => call("delegate", { agent: name, instruction })))];
  const task = await stack.submit(stack.provider.job({ steps }), { files: [{ path: "notes.txt", content: "mine" }] });
  await task.result();
  const paths = (await Array.fromAsync(task.files())).flatMap(({ path }) => (path.endsWith(".txt") ? path : []));
  expect((await Array.fromAsync(paths, (path) => task.readText(`file:${path}`))).sort()).toEqual(["A", "B", "mine"]);
});

test("a cancel, the deadline and the agent's removal each cancel the remote task", async () => {
  const [canceled, removed] = [await held(), await held({ card: KEYED }, { secret: SECRET })];
  const late = await held({}, { maxTime: { seconds: 2 } });
  await canceled.task.cancel();
  await stack.client.removeAgent(removed.name);
  await expect(removed.task.result()).rejects.toThrow("has been removed");
  await expect(late.task.result()).rejects.toThrow("deadline");
  for (const { site } of [canceled, removed, late]) await eventually(() => expect(site.canceled).toHaveLength(1));
});

test("the deadline stands still while a person is asked", async () => {
  const { name } = await remote(
    (task) => task.status(task.isAnswer ? "WORKING" : "INPUT_REQUIRED", "Sure?"),
    {},
    { maxTime: { seconds: 2 } },
  );
  const task = await submit(name);
  await requestsOf(task);
  // This one's deadline is later, and passes.
  await expect((await held({}, { maxTime: { seconds: 2 } })).task.result()).rejects.toThrow("deadline");
  await task.answer("Yes.");
  await expect(task.result()).rejects.toThrow("deadline");
});

test("a broken stream and an outage are outlasted, with a new credential, but a forgotten task is not sent again", async () => {
  const [{ site, name, task, hold }, lost] = [await held({ card: KEYED }, { secret: SECRET }), await held()];
  await eventually(() => expect(stack.bus.slots().find(({ role }) => role === "remote")?.used).toBe(0));
  site.before = ({ url }, response) => url === "/a2a" && response.status(503).end();
  site.breakConnections();
  expect((await firstEvents(task, "agentProgressed", 2))[1]?.text).toContain("HTTP 503");
  await stack.client.addRemoteAgent(name, site.url, { secret: `${SECRET}-2` });
  site.before = () => false;
  await eventually(() => expect(site.requests.at(-1).method).toBe("SubscribeToTask"));
  hold.open();
  expect(await task.result()).toBe("one, two");
  expect(site.requests.at(-1).headers["x-key"]).toBe(`${SECRET}-2`);

  lost.site.forgetTasks();
  lost.site.breakConnections();
  await expect(lost.task.result()).rejects.toThrow("no longer knows the task");
  expect([site.messages.length, lost.site.messages.length]).toEqual([1, 1]);
});

test("after the registry is killed, and after it stops, the task is followed again and not sent twice", async () => {
  await stack.stopPart("registry");
  const env = { CUEBUS_NATS_URL: stack.natsUrl, CUEBUS_SECRET_KEY: SECRET_KEY, CUEBUS_HOME: newFolder() };
  const model = { OPENAI_BASE_URL: stack.provider.url, CUEBUS_MODEL: "scripted" };
  const registry = await spawnServe("registry", { ...env, ...model });
  onTestFinished(() => registry.kill());
  const { site, task, hold } = await held({ card: KEYED }, { secret: SECRET });
  const subscriptions = () => site.requests.filter(({ method }) => method === "SubscribeToTask");
  await registry.kill();
  await stack.start("registry");
  await eventually(() => expect(subscriptions()).toHaveLength(1));
  await stack.restart("registry");
  await eventually(() => expect(subscriptions()).toHaveLength(2));
  hold.open();
  expect(await task.result()).toBe("one, two");
  expect(site.messages).toHaveLength(1);
  expect(await eventsOf(task, "agentProgressed")).toHaveLength(1);
});
