import { hash } from "node:crypto";
import { AgentDefinition } from "@cuebus/protocol";
import * as api from "@cuebus/protocol/api";
import { AgentStore } from "@cuebus/roster";
import { readRoster, TaskViews, taskKeyOf } from "@cuebus/task";
import { KeyRecord } from "@cuebus/tenants";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { refusalOf, startTestGateway, type TestGateway } from "../testing/index.ts";

const { AGENT_CHANGE_ADDED, AGENT_CHANGE_REPLACED, AGENT_CHANGE_UNCHANGED } = api.AgentChange;
const PINNED = "PERMISSION_DENIED KEY_PINNED_TO_AGENT";

let rig: TestGateway;
beforeAll(async () => {
  rig = await startTestGateway();
});
afterAll(() => rig.stop());

const operatorOf = (tenantId: string) => rig.clientWith({ tenantId, scope: api.KeyScope.KEY_SCOPE_OPERATOR });
const fileOf = (name: string, lines = "", body = "Be kind.") =>
  `---\nname: ${name}\ndescription: Helps.\n${lines}\n---\n${body}\n`;

/** What the task has frozen, as NAME@VERSION. Undefined if it has no roster. */
async function frozenBy(tenant: string, id: string): Promise<string[] | undefined> {
  const key = taskKeyOf(tenant, id);
  const { submission } = (await new TaskViews(rig.bus).get(key)).status;
  if (!submission.roster) return undefined;
  const agents = [...(await readRoster(rig.bus, key, submission)).values()];
  return agents.filter(({ version }) => version).map(({ name, version }) => `${name}@${version}`);
}

test("a version rises with each change of meaning, also over a removal, and agents are their tenant's alone", async () => {
  const [client, stranger] = [await operatorOf("versions"), await operatorOf("stranger")];
  const add = async (text: string) => client.addAgent(text).then(({ change, agent }) => [change, agent?.version]);
  expect(await add(fileOf("a", "functions: [grep]"))).toEqual([AGENT_CHANGE_ADDED, 1]);
  expect(await add(fileOf("a", "# A note\nfunctions: grep"))).toEqual([AGENT_CHANGE_UNCHANGED, 1]);
  expect(await add(fileOf("a", "functions: []"))).toEqual([AGENT_CHANGE_REPLACED, 2]);
  expect(await refusalOf(stranger.getAgent("a"))).toBe("NOT_FOUND AGENT_NOT_FOUND");
  await client.removeAgent("a");
  expect(await refusalOf(client.removeAgent("a"))).toBe("NOT_FOUND AGENT_NOT_FOUND");
  expect(await add(fileOf("a"))).toEqual([AGENT_CHANGE_ADDED, 3]);

  await client.addAgent(fileOf("z"));
  const agents = client.service(api.AgentServiceService);
  const names: string[] = [];
  for (
    let page = await agents.listAgents({ pageSize: 1 });
    ;
    page = await agents.listAgents({ pageSize: 1, pageToken: page.nextPageToken })
  ) {
    names.push(...page.agents.map(({ name }) => name));
    if (!page.nextPageToken) break;
  }
  expect(names).toEqual(["executor", "planner", "knowledge", "registry", "a", "z"]);
});

test("only operators manage agents, and see how one works", async () => {
  const operator = await operatorOf("secrets");
  await operator.addAgent(fileOf("a", "model: cheap\nhosts: inner.example", "Give way at 20%."));
  expect(await operator.getAgent("a")).toMatchObject({ instructions: "Give way at 20%.", model: "cheap" });
  const user = await rig.clientWith({ tenantId: "secrets" });
  const seen = JSON.stringify([await user.getAgent("a"), await Array.fromAsync(user.listAgents())]);
  expect(seen).toContain("Helps.");
  expect(seen).not.toMatch(/20%|cheap|inner/);
  const refusals = await Promise.all([user.addAgent(fileOf("b")), user.removeAgent("a")].map(refusalOf));
  expect(refusals).toEqual(Array(2).fill("PERMISSION_DENIED SCOPE_TOO_NARROW"));
});

test("what does not exist yet, and what a callee would lose, is warned of. A wrong schema is refused", async () => {
  const client = await operatorOf("warned");
  const desk = fileOf("desk", "functions: [delegate]\nagents: [refunds]\napis: [shop.getOrder]\nskills: [tone]");
  expect((await client.addAgent(desk)).warnings).toEqual([
    "agent.md:6: no API is registered as shop yet.",
    "agent.md:7: the library has no skill tone yet.",
    "agent.md:5: there is no agent refunds yet.",
  ]);
  const loss = "refunds loses file_read (add to child_functions); shop.refund (add to apis).";
  const refunds = fileOf("refunds", "functions: [file_read, update_plan]\napis: [shop.getOrder, shop.refund]");
  expect((await client.addAgent(refunds)).warnings.at(-1)).toContain(loss);
  expect((await client.addAgent(desk)).warnings.at(-1)).toContain(loss);
  await client.tenants.createKey({ agent: "refunds" });
  expect((await client.removeAgent("refunds")).warnings).toEqual([
    expect.stringContaining("desk"),
    expect.stringContaining("pinned"),
  ]);
  await expect(client.addAgent(fileOf("a", "output_schema: {type: text}"))).rejects.toThrow(
    /^agent\.md:4: the output schema/,
  );
});

test("a long file is read in a job, with its faults and its schema's long numbers intact", async () => {
  const long = (lines: string) => rig.client.addAgent(fileOf("long", lines, "Be kind. ".repeat(500)));
  await expect(long("max_cost: free")).rejects.toMatchObject({
    reason: "BAD_AGENT",
    message: expect.stringMatching(/^agent\.md:4: /),
  });
  const { agent } = await long("output_schema: {type: integer, const: 9007199254740993}");
  expect(agent?.outputSchemaJson).toContain("9007199254740993");
});

test("a file, and a tenant's agents together, have a limit", async () => {
  expect(await refusalOf(rig.client.addAgent(fileOf("a", "", "x".repeat(256 * 1024))))).toBe(
    "RESOURCE_EXHAUSTED TOO_LARGE",
  );
  const vast = AgentDefinition.parse({ name: "a", description: "Helps.", instructions: "x".repeat(8 * 2 ** 20) });
  await expect(new AgentStore(rig.bus).add("full", vast)).rejects.toMatchObject({ reason: "TOO_MANY_AGENTS" });
});

test("a task freezes only what its root can reach, as it stands at that moment on any gateway", async () => {
  const client = await operatorOf("frozen");
  const second = await startTestGateway({ bus: rig.bus });
  onTestFinished(() => second.stop());
  const frozen = async (agent?: string) =>
    frozenBy("frozen", (await second.connect(client.apiKey).submit("Hi", { agent })).id);
  expect(await frozen()).toBeUndefined();
  for (const text of [fileOf("desk", "agents: [a]"), fileOf("a", "functions: []"), fileOf("b")])
    await client.addAgent(text);
  expect([await frozen(), await frozen("desk"), await frozen("a")]).toEqual([
    ["a@1", "b@1", "desk@1"],
    ["a@1", "desk@1"],
    ["a@1"],
  ]);
  await client.addAgent(fileOf("a"));
  await client.addAgent("---\nname: executor\nmodel: cheap\n---\n");
  expect(await frozen("desk")).toEqual(["executor@1", "a@2", "desk@1"]);
  for (const name of ["a", "b", "desk", "executor"]) await client.removeAgent(name);
  expect(await frozen()).toBeUndefined();
  expect(await client.getAgent("executor")).toMatchObject({ model: "", version: 0 });
});

test("a follow-up keeps its agent, and says so if that is gone", async () => {
  const client = await operatorOf("follows");
  await client.addAgent(fileOf("a"));
  await expect(client.submit("Hi", { agent: "b" })).rejects.toThrow("A task can start with: executor, planner, a.");
  const first = await client.submit("Hi", { agent: "a", requestId: "one" });
  await first.cancel();
  const next = await client.submit("More", { continueTaskId: first.id });
  await next.cancel();
  expect((await Array.fromAsync(client.list())).map(({ config }) => config?.agent)).toEqual(["a", "a"]);
  await client.removeAgent("a");
  expect((await client.submit("Hi", { agent: "a", requestId: "one" })).id).toBe(first.id);
  await expect(client.submit("More", { continueTaskId: next.id })).rejects.toThrow("agent, a, has been removed");
  const other = await client.submit("More", { continueTaskId: next.id, agent: "executor" });
  expect((await other.get()).config?.agent).toBe("executor");
});

test("a pinned key starts only its agent, and meets no other's task by any call", async () => {
  const operator = await operatorOf("pins");
  await Promise.all(["a", "b"].map((name) => operator.addAgent(fileOf(name))));
  const pinned = await rig.clientWith({ tenantId: "pins", agent: "a" });
  const others = await Promise.all(
    ["b", "executor"].map((agent) => operator.submit("Theirs", { agent, requestId: agent })),
  );
  await others[0].cancel();
  await operator.tasks.setFeedback({ taskId: others[0].id, rating: 5 });
  const own = await pinned.submit("Mine", { requestId: "b" });
  expect(await own.get()).toMatchObject({ title: "Mine", config: { agent: "a" } });

  const message = { parts: [{ content: { $case: "text", value: "Hi" } }] };
  const fields = {
    message,
    answer: { text: "Yes" },
    limits: { maxSteps: 1 },
    hosts: ["a.example"],
    rating: 1,
    place: "p",
  };
  const ofTask = Object.values<api.Rpc>(api.TaskServiceService).filter(
    ({ descriptor }) => descriptor.input.field.taskId,
  );
  expect(ofTask.length).toBeGreaterThan(15);
  for (const { id } of others) {
    for (const rpc of ofTask) {
      const refusal = await refusalOf(pinned.service({ rpc }).rpc({ ...fields, taskId: id }));
      expect(`${rpc.path} ${refusal}`).toBe(`${rpc.path} NOT_FOUND TASK_NOT_FOUND`);
    }
    expect(await refusalOf(pinned.submit("More", { continueTaskId: id }))).toBe("NOT_FOUND TASK_NOT_FOUND");
  }
  expect((await Array.fromAsync(pinned.list())).map(({ id }) => id)).toEqual([own.id]);
  expect((await pinned.tasks.listFeedback({})).tasks).toEqual([]);
  for await (const { event } of pinned.tasks.watchEvents({ fromStart: true })) {
    if (!event) continue;
    expect(event.taskId).toBe(own.id);
    break;
  }
  expect((await Array.fromAsync(pinned.listAgents())).map(({ name }) => name)).toEqual(["a"]);

  const closed = [
    pinned.submit("Hi", { agent: "executor" }),
    pinned.submit("Hi", { model: "dear" }),
    pinned.removeSkill("any"),
    pinned.service(api.MemoryServiceService).listMemories({}),
    pinned.service(api.KnowledgeServiceService).listDocuments({}),
    pinned.service(api.RegistryServiceService).deleteApi({ name: "shop" }),
  ];
  expect(await Promise.all(closed.map(refusalOf))).toEqual(closed.map(() => PINNED));
  expect(await refusalOf(pinned.tenants.createKey({}))).toBe("PERMISSION_DENIED SCOPE_TOO_NARROW");
  await operator.removeAgent("a");
  expect(await refusalOf(pinned.submit("Hi"))).toBe("FAILED_PRECONDITION AGENT_REMOVED");
});

test("a key is pinned only to an agent that can start a task, and not by the hash that 0.1.0 checks", async () => {
  const { tenants } = rig.client;
  const wrong = [
    { agent: "nobody" },
    { agent: "registry" },
    { agent: "planner", scope: api.KeyScope.KEY_SCOPE_OPERATOR },
  ];
  for (const key of wrong) expect(await refusalOf(tenants.createKey(key))).toBe("INVALID_ARGUMENT INVALID_FIELD");
  const { key, secret } = await tenants.createKey({ agent: "planner" });
  const stored = await rig.bus.table("keys", "_service", KeyRecord).get(key.id);
  expect(stored?.hash).toHaveLength(64);
  expect(stored?.hash).not.toBe(hash("sha256", secret));
});
