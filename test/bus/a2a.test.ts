// The gateway as the official JavaScript client of A2A meets it, on each binding.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { ListTasksRequest, SendMessageRequest, StreamResponse, Task } from "@a2a-js/sdk";
import { ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from "@a2a-js/sdk/client";
import { GrpcTransportFactory } from "@a2a-js/sdk/client/grpc";
import { KeyScope, TaskServiceService, TenantServiceService } from "@cuebus/protocol/api";
import { afterAll, describe, expect, test } from "vitest";
import { atOnce, call, delegate, gate, shell, startStack } from "../support/index.ts";

const stack = await startStack({ parts: ["gateway", "executor", "sandbox"], gateway: { settings: { review: false } } });
const server = createServer((request, response) => stack.gateway.handleHttp(request, response)).listen(0, "127.0.0.1");
await once(server, "listening");
const origin = `http://127.0.0.1:${server.address().port}`;
stack.gateway.setHttpPort(server.address().port);
afterAll(() => {
  server.close().closeAllConnections();
  return stack.stop();
});

const tenants = stack.client.service(TenantServiceService);
const job = (script = {}) => stack.provider.job(script);
const ask = (question) => call("ask_user", { question });
const bearer = (key = stack.apiKey) => ({ authorization: `Bearer ${key}` });
await stack.client.addAgent("---\nname: refunds\ndescription: Settles refunds.\n---\nYou settle refunds.");
await stack.client.addAgent("---\nname: careful\ndescription: Asks first.\napprove: always\n---\nTake care.");

const TRANSPORTS = { JSONRPC: JsonRpcTransportFactory, "HTTP+JSON": RestTransportFactory, GRPC: GrpcTransportFactory };

/** The client, with requests and responses in A2A's JSON. */
async function connect(binding = "JSONRPC", { path = "/", key = stack.apiKey } = {}) {
  const client = await new ClientFactory({ transports: [new TRANSPORTS[binding]()] }).createFromUrl(origin + path);
  const options = { serviceParameters: bearer(key) };
  const requestOf = (said, { configuration, metadata, ...fields } = {}) => {
    const parts = typeof said === "string" ? [{ text: said }] : said;
    const message = { messageId: randomUUID(), role: "ROLE_USER", parts, ...fields };
    return SendMessageRequest.fromJSON({ message, configuration, metadata });
  };
  async function* asJson(stream) {
    for await (const item of stream) yield StreamResponse.toJSON(item);
  }
  return {
    card: () => client.getAgentCard(options),
    send: async (...args) => Task.toJSON(await client.sendMessage(requestOf(...args), options)),
    stream: (...args) => asJson(client.sendMessageStream(requestOf(...args), options)),
    subscribe: (id) => asJson(client.resubscribeTask({ id }, options)),
    get: async (id, historyLength) => Task.toJSON(await client.getTask({ id, historyLength }, options)),
    cancel: async (id) => Task.toJSON(await client.cancelTask({ id }, options)),
    list: (filter) => client.listTasks(ListTasksRequest.fromJSON(filter), options),
    push: (taskId) => client.deleteTaskPushNotificationConfig({ taskId, id: "x" }, options),
  };
}

const AT_ONCE = { configuration: { returnImmediately: true } };
const stateOf = ({ status }) => status.state.replace("TASK_STATE_", "");
const answerOf = ({ artifacts }) => artifacts.at(-1).parts;
const askedBy = ({ status }) => status.message.parts[0].text;
const errorOf = (work) =>
  (Symbol.asyncIterator in work ? Array.fromAsync(work) : work).then(
    () => "accepted",
    (error) => error.name,
  );
const post = (path, body, headers = {}) =>
  fetch(origin + path, {
    method: "POST",
    headers: { ...bearer(), "a2a-version": "1.0", "content-type": "application/json", ...headers },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });

describe.each(Object.keys(TRANSPORTS))("%s", async (binding) => {
  const a2a = await connect(binding);

  test("a task streams, asks, takes files and gives them back", async () => {
    const work = shell("tr a-z A-Z < in.txt > out.txt; yes | head -c 300000 > 'big one.bin'; touch p$'\\xff'");
    const script = job({ steps: [{ ...ask("Which case?"), text: "One question." }, work], answer: "Done." });
    const parts = [{ text: script.prompt }, { raw: btoa("abc"), filename: "in.txt" }, { data: { order: 17 } }];
    const first = await Array.fromAsync(a2a.stream(parts, { messageId: `first ${binding}` }));
    const { id, contextId } = first[0].task;
    const asking = await a2a.get(id);
    expect(first.at(-1).statusUpdate ?? first[0].task).toMatchObject({ status: asking.status });
    expect([stateOf(asking), askedBy(asking)]).toEqual(["INPUT_REQUIRED", "Which case?"]);
    expect(script.lastPrompt).toContain('{"order":17}');

    const watcher = a2a.subscribe(id);
    expect((await watcher.next()).value).toEqual({ task: asking });
    const done = await a2a.send("Upper.", { taskId: id, contextId, messageId: "reply-1" });
    expect(script.results[0]).toContain("Upper.");
    const [big, small, odd, answer] = done.artifacts;
    expect(odd.name).toBe("p\ufffd");
    expect(small.parts).toEqual([{ raw: btoa("ABC"), filename: "out.txt", mediaType: "text/plain" }]);
    expect(answer.parts).toEqual([{ text: "Done.", mediaType: "text/plain" }]);
    expect((await (await fetch(big.parts[0].url, { headers: bearer() })).bytes()).length).toBe(300_000);
    expect((await fetch(big.parts[0].url)).status).toBe(401);

    const seen = await Array.fromAsync(watcher);
    const told = seen.map(({ statusUpdate, artifactUpdate }) => artifactUpdate?.artifact ?? stateOf(statusUpdate));
    expect(told).toEqual(["WORKING", ...done.artifacts, "COMPLETED"]);
    expect(done.history.map(({ messageId }) => messageId)).toEqual([
      `first ${binding}`,
      asking.status.message.messageId,
      "reply-1",
    ]);
    expect((await a2a.get(id, 1)).history).toEqual(done.history.slice(-1));
    expect((await a2a.get(id, 0)).history).toBeUndefined();
    expect(await a2a.send("Upper.", { taskId: id, messageId: "reply-1" })).toEqual(done);
  });

  test("a task is canceled, and each refusal is A2A's own", async () => {
    const waiting = await a2a.send(job({ steps: [ask("Well?")] }).prompt);
    expect(await errorOf(a2a.send("x", { taskId: waiting.id, contextId: "other" }))).toBe("RequestMalformedError");
    expect(stateOf(await a2a.cancel(waiting.id))).toBe("CANCELED");
    expect(stateOf(await a2a.cancel(waiting.id))).toBe("CANCELED");
    const { id } = await a2a.send(job().prompt);
    const refusals = [
      ["TaskNotCancelableError", a2a.cancel(id)],
      ["UnsupportedOperationError", a2a.send("More.", { taskId: id })],
      ["UnsupportedOperationError", a2a.subscribe(id)],
      ["TaskNotFoundError", a2a.get("none")],
      ["TaskNotFoundError", a2a.stream("x", { taskId: "0123456789abcdef" })],
      ["PushNotificationNotSupportedError", a2a.push(id)],
      ["RequestMalformedError", a2a.send([{ url: `${origin}/healthz` }])],
      ["RequestMalformedError", a2a.send([])],
      ["RequestMalformedError", a2a.get(id, -1)],
      ["RequestMalformedError", a2a.list({ pageSize: 101 })],
    ];
    expect(await Promise.all(refusals.map(([, work]) => errorOf(work)))).toEqual(refusals.map(([name]) => name));
  });

  test("an agent has an address of its own, and keys reach only what they may", async () => {
    const refunds = await connect(binding, { path: "/a2a/refunds/" });
    expect(await refunds.card()).toMatchObject({ description: "Settles refunds.", skills: [{ id: "refunds" }] });
    const { id } = await refunds.send(job().prompt);
    expect((await stack.client.task(id).get()).config.agent).toBe("refunds");

    const using = async (key, path) => connect(binding, { key: (await tenants.createKey(key)).secret, path });
    const reader = await using({ scope: KeyScope.KEY_SCOPE_READ_ONLY });
    expect((await reader.get(id)).id).toBe(id);
    await expect(reader.send("x")).rejects.toThrow("needs a key with the scope user");
    await expect(reader.cancel(id)).rejects.toThrow("needs a key with the scope user");
    expect(await errorOf((await using({ user: "ann" })).get(id))).toBe("TaskNotFoundError");
    await expect((await using({ agent: "careful" }, "/a2a/refunds/")).send("x")).rejects.toThrow("is pinned");
    await expect((await connect(binding, { key: "wrong" })).get(id)).rejects.toThrow("not valid");
  });

  test("a revoked key ends a send that waits", async () => {
    const held = gate();
    const script = job({ answer: () => held.pass().then(() => "Late.") });
    const { secret, key } = await tenants.createKey({});
    const waiting = (await connect(binding, { key: secret })).send(script.prompt).catch((error) => error.message);
    await held.reached;
    await tenants.revokeKey({ keyId: key.id });
    expect(await waiting).toContain("revoked");
    held.open();
  });
});

test("the public card tells nothing of a tenant, and the extended one what the key can start", async () => {
  const text = (path) => fetch(`${origin}${path}/.well-known/agent-card.json`).then((response) => response.text());
  expect(await text("")).not.toMatch(/refunds|careful/);
  expect((await text("/a2a/refunds")).replaceAll("refunds", "nobody")).toBe(await text("/a2a/nobody"));
  const skillsOf = async (key) => (await (await connect("GRPC", { key })).card()).skills.map(({ id }) => id).sort();
  expect(await skillsOf()).toEqual(["careful", "executor", "planner", "refunds"]);

  const { secret } = await tenants.createKey({ agent: "refunds" });
  expect(await skillsOf(secret)).toEqual(["refunds"]);
  const { id } = await (await connect("JSONRPC", { key: secret })).send(job().prompt);
  expect((await stack.client.task(id).get()).config.agent).toBe("refunds");
});

test("a context goes on from its last task, a repeated message makes none, and lists page through it", async () => {
  const a2a = await connect();
  const contextId = "made up by the client";
  const [one, two, three] = [job({ answer: "It is teal." }), job({ steps: [ask("Well?")] }), job()];
  const send = (script) => a2a.send(script.prompt, { contextId, messageId: script.id });
  const [first, again] = await Promise.all([send(one), send(one)]);
  const [waiting, beside] = [await send(two), await send(three)];
  expect([again.id, (await send(one)).id, (await send(three)).id]).toEqual([first.id, first.id, beside.id]);
  expect([first, waiting, beside].map((task) => task.contextId)).toEqual([contextId, contextId, contextId]);
  expect(three.lastPrompt).toContain("It is teal.");
  expect(three.lastPrompt).not.toContain(two.id);

  const page = await a2a.list({ contextId, pageSize: 2 });
  const rest = await a2a.list({ contextId, pageToken: page.nextPageToken, includeArtifacts: true });
  expect([...page.tasks, ...rest.tasks].map(({ id }) => id)).toEqual([beside.id, waiting.id, first.id]);
  expect([page.totalSize, rest.nextPageToken, page.tasks[0].artifacts]).toEqual([3, "", []]);
  expect(Task.toJSON(rest.tasks[0]).artifacts).toEqual(first.artifacts);
  const idsOf = async (filter) => (await a2a.list({ contextId, ...filter })).tasks.map(({ id }) => id);
  expect(await idsOf({ status: "TASK_STATE_INPUT_REQUIRED" })).toEqual([waiting.id]);
  expect(await idsOf({ statusTimestampAfter: beside.status.timestamp })).toEqual([beside.id]);

  const [others, afterwards] = [job(), job()];
  const bob = await connect("JSONRPC", { key: (await tenants.createKey({ user: "bob" })).secret });
  await bob.send(others.prompt, { contextId, messageId: one.id });
  await send(afterwards);
  expect(others.lastPrompt).not.toContain("teal");
  expect(afterwards.lastPrompt).not.toContain(others.id);
});

test("a message id that comes again with other words is another message", async () => {
  const a2a = await connect();
  for (const more of [{ messageId: "1" }, { messageId: "1", contextId: "counted from 1" }]) {
    for (const answer of ["Red.", "Blue."]) {
      expect(answerOf(await a2a.send(job({ answer }).prompt, more))[0].text).toBe(answer);
    }
  }
  const { id: taskId } = await a2a.send(job({ steps: [ask("Size?"), ask("Colour?")] }).prompt);
  await a2a.send("Large.", { taskId, messageId: "1" });
  const done = await a2a.send("Green.", { taskId, messageId: "1" });
  expect([stateOf(done), done.history.at(-1).messageId, done.metadata]).toEqual(["COMPLETED", "1", undefined]);
});

test("approvals come one at a time, take only a decision, and a repeated one approves nothing more", async () => {
  const a2a = await connect("HTTP+JSON", { path: "/a2a/careful/" });
  const script = job({ steps: [shell("echo one"), shell("echo two")] });
  const { id: taskId, status } = await a2a.send(script.prompt);
  expect(askedBy({ status })).toContain("echo one");
  await expect(a2a.send("Yes, I approve.", { taskId })).rejects.toThrow(
    `"approve ${status.message.metadata.requestId}"`,
  );
  const approve = () => a2a.send("approve", { taskId, messageId: "once" });
  expect(askedBy(await approve())).toContain("echo two");
  expect(askedBy(await approve())).toContain("echo two");
  const done = await a2a.send([{ data: { decision: "deny", text: "Enough." } }], { taskId });
  expect(stateOf(done)).toBe("COMPLETED");
  expect(script.results).toEqual([expect.stringContaining("one"), expect.stringContaining("Enough.")]);
});

test("a message steers a task that works, and another gateway goes on where one stopped", async () => {
  const a2a = await connect();
  const held = gate();
  const look = { ...call("update_plan", { steps: [{ id: "a", title: "Look" }] }), text: "Looking." };
  const script = job({ steps: [() => held.pass().then(() => look)], result: { total: 3 } });
  const metadata = { outputSchema: { type: "object", properties: { total: { type: "integer" } } }, ticket: "T-1" };
  const { id } = await a2a.send(script.prompt, { ...AT_ONCE, metadata });
  await held.reached;
  await a2a.send("Count only the red ones.", { taskId: id, ...AT_ONCE });
  const cut = a2a.subscribe(id);
  await cut.next();
  await stack.restart("gateway");
  await expect(Array.fromAsync(cut)).rejects.toThrow("The gateway is stopping");

  const resumed = a2a.subscribe(id);
  expect((await resumed.next()).value.task.metadata).toEqual({ ticket: "T-1" });
  held.open();
  const [remark, result, end] = await Array.fromAsync(resumed);
  expect(askedBy(remark.statusUpdate)).toBe("Looking.");
  expect(result.artifactUpdate.artifact.parts).toEqual([{ data: { total: 3 }, mediaType: "application/json" }]);
  expect(stateOf(end.statusUpdate)).toBe("COMPLETED");
  expect(script.lastPrompt).toContain("Count only the red ones.");
});

test("a request that is wrong is refused in the words of its binding", async () => {
  const rpc = (method, params) => ({ jsonrpc: "2.0", id: 7, method, params });
  const saying = (part) => rpc("SendMessage", { message: { messageId: "m", role: "ROLE_USER", parts: [part] } });
  const cases = [
    ["200 -32700", "{"],
    ["200 -32600", [rpc("GetTask")]],
    ["200 -32601", rpc("toString")],
    ["200 -32602", saying({ text: {} })],
    ["200 -32602", saying({ raw: "not base64!" })],
    ["200 -32602", saying({ raw: `${"\n".repeat(1_000_000)}!` })],
    ["200 -32602", saying({ text: "\ud800" })],
    ["200 -32602", saying({ raw: "", filename: "../x" })],
    ["200 -32602", saying({ data: JSON.parse(`${"[".repeat(200)}${"]".repeat(200)}`) })],
    ["200 -32602", rpc("ListTasks", { status: "DONE" })],
    ["200 -32005", rpc("ListTasks"), { "content-type": "text/plain" }],
    ["200 -32009", rpc("ListTasks"), { "a2a-version": "2.0" }],
    ["200 -32009", rpc("message/send"), { "a2a-version": "" }],
    ["200 undefined", rpc("ListTasks"), { "a2a-version": "1.0.1" }],
    ["401 -32000", "{", { authorization: "" }],
    ["429 -32000", rpc("GetTask", { id: Array(250_001).fill(0) })],
  ];
  for (const [expected, body, headers] of cases) {
    const response = await post("/a2a", body, headers);
    expect(`${response.status} ${(await response.json()).error?.code}`).toBe(expected);
  }
  expect((await post("/a2a/message:send", "{}", { "content-type": "text/plain" })).status).toBe(415);
  const unversioned = await fetch(`${origin}/a2a/tasks`, { headers: bearer() });
  expect((await unversioned.json()).error).toMatchObject({
    code: 400,
    status: "FAILED_PRECONDITION",
    details: [{ reason: "VERSION_NOT_SUPPORTED", domain: "a2a-protocol.org" }],
  });
  const empty = await fetch(`${origin}/a2a/tasks?A2A-Version=1.0&contextId=none`, { headers: bearer() });
  expect(await empty.json()).toEqual({ tasks: [], nextPageToken: "", pageSize: 50, totalSize: 0 });
  const grpc = await connect("GRPC");
  await expect(grpc.send([{ data: Array(510_000).fill(null) }])).rejects.toThrow("more than 1,000,000 fields");
});

test("a call counts once against its tenant's rate, and is then told how long to wait", async () => {
  const { secret } = await tenants.createKey({ tenantId: "slow" });
  await tenants.updateTenant({ tenantId: "slow", limits: { maxRequestsPerMinute: 1 } });
  const list = () => post("/a2a", { jsonrpc: "2.0", id: 1, method: "ListTasks" }, bearer(secret));
  expect((await (await list()).json()).result.totalSize).toBe(0);
  const refused = await list();
  expect([refused.status, refused.headers.has("retry-after")]).toEqual([429, true]);
});

test("long numbers stay exact, and an answer in JSON comes as data too", async () => {
  const script = job({ answer: '{"paid": true}' });
  const parts = `[{"text": "${script.prompt}"}, {"data": {"order": 12345678901234567891}}]`;
  const response = await post("/a2a/message:send", `{"message": {"messageId": "long", "role": 1, "parts": ${parts}}}`);
  expect(answerOf((await response.json()).task)).toMatchObject([{ data: { paid: true } }, { text: '{"paid": true}' }]);
  expect(script.lastPrompt).toContain("12345678901234567891");
});

test("a task that waits for a caller's tool is working, and a question beside the call is asked", async () => {
  const held = gate();
  const child = job({ steps: [() => held.pass().then(() => ask("Which shop?"))] });
  const script = job({ steps: [atOnce(delegate(child), call("look_up", {}))] });
  const tools = [{ name: "look_up", description: "Looks up.", readOnly: true }];
  const message = { parts: [{ content: { $case: "text", value: script.prompt } }] };
  const tasks = stack.client.service(TaskServiceService);
  const { id, contextId } = (await tasks.createTask({ message, config: { tools } })).task;
  const requests = async () => (await tasks.getTask({ taskId: id })).task.status.inputRequests;
  await expect.poll(requests, { timeout: 30_000 }).toHaveLength(1);

  const a2a = await connect();
  expect((await a2a.list({ contextId, status: "TASK_STATE_WORKING" })).totalSize).toBe(1);
  const watcher = a2a.subscribe(id);
  expect(stateOf((await watcher.next()).value.task)).toBe("WORKING");
  held.open();
  const [{ statusUpdate }, ...more] = await Array.fromAsync(watcher);
  expect([stateOf(statusUpdate), askedBy(statusUpdate), more]).toEqual(["INPUT_REQUIRED", "Which shop?", []]);
  expect(stateOf(await a2a.send("The red one.", { taskId: id, ...AT_ONCE }))).toBe("WORKING");
  expect((await a2a.cancel(id)).history.map(({ role }) => role)).toEqual(["ROLE_USER", "ROLE_AGENT", "ROLE_USER"]);
});
