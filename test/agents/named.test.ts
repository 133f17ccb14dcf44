import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { call, delegate, eventsOf, firstEvents, type Job, type Stack, startStack, textOf } from "../support/index.ts";

let stack: Stack;
beforeAll(async () => {
  const fault = ({ model }) => (model === "gone" ? { status: 404, code: "model_not_found" } : undefined);
  stack = await startStack({
    provider: { fault },
    models: { catalog: { priced: { prices: { input: 1e3, output: 1e3 } } } },
  });
});
afterAll(() => stack.stop());

const add = (name: string, keys = "", body = `Act as ${name} does.`) =>
  stack.client.addAgent(`---\nname: ${name}\ndescription: The ${name} desk.\n${keys}\n---\n${body}`);
const job = (script = {}): Job => stack.provider.job(script);
const requestOf = ({ exchanges }: Job) => exchanges[0].request;
const functionsOf = (one: Job): string[] => requestOf(one).tools.map((tool) => tool.function.name);
const plan = (id: string) => call("update_plan", { steps: [{ id, title: id }] });

async function run(one: Job, options = {}) {
  const task = await stack.submit(one, options);
  await task.result().catch(() => {});
  return task;
}

test("a tenant with no agents has the usual list, and one with agents lists them in the brief", async () => {
  const agentOf = (one: Job) =>
    requestOf(one).tools.find((tool) => tool.function.name === "delegate").function.parameters.properties.agent;
  const [before, child] = [job(), job({ answer: "Settled." })];
  const first = await run(before);
  expect(agentOf(before).enum).toContain("planner");
  expect(before.lastPrompt).not.toContain("Agents to delegate to");

  await add("refunds");
  const after = job({ steps: [delegate(child, { agent: "refnds" }), delegate(child, { agent: "Refunds" })] });
  const task = await run(after, { continueTaskId: first.id });
  expect(agentOf(after).enum).toBeUndefined();
  expect(after.lastPrompt).toContain("\n- refunds: The refunds desk.\n");
  expect(after.results).toEqual([expect.stringMatching(/no agent "refnds".*nearest:\n- refunds: /s), "Settled."]);
  const { agents } = await stack.client.tasks.explainTask({ taskId: task.id });
  expect(agents.map(({ role, version }) => [role, version])).toEqual([
    ["executor", undefined],
    ["refunds", 1],
  ]);
  for await (const { event } of stack.client.tasks.watchEvents({ fromStart: true, agents: ["refunds"] })) {
    if (!event) continue;
    expect([event.agent.role, event.kind.$case]).toEqual(["refunds", "agentStarted"]);
    break;
  }
  await expect(Array.fromAsync(stack.client.tasks.watchEvents({ agents: ["refnds"] }))).rejects.toThrow(/"refnds"/);
});

test("an agent reads nothing of what it lacks, and its child has what that one needs, without its instructions", async () => {
  await add("front", "functions: [delegate]\nchild_functions: [shell]");
  await add("clerk", "functions: [ask_user]\nskills: [returns]");
  const [worker, clerk] = [job(), job()];
  const front = job({ steps: [delegate(worker), delegate(job(), { context: "shared" })] });
  const options = { instructions: "Be polite.", files: [{ path: "AGENTS.md", content: "Use tabs." }] };
  await run(front, { agent: "front", ...options });
  const [{ warnings }] = await eventsOf(await run(clerk, { agent: "clerk", ...options }), "agentStarted");
  expect(warnings[0]).toMatch(/may read no file/);

  expect(functionsOf(front)).toEqual(expect.arrayContaining(["delegate"]));
  expect(functionsOf(front)).not.toContain("shell");
  expect(front.results[1]).toMatch(/^Not started: executor needs functions that this conversation lacks/);
  expect(functionsOf(worker)).toEqual(["shell", "delegate", "update_plan", "submit_result"]);
  expect(worker.lastPrompt).toMatch(/Be polite\..*Use tabs\./s);
  expect(worker.lastPrompt).not.toContain("Act as front");
  const said = requestOf(clerk).messages.map(textOf).join("\n");
  expect(said).toMatch(/Act as clerk does\.\n\nBe polite\./);
  expect(said).not.toMatch(/shell|command|sandbox|workspace|folder|file|notes|delegat|skill|tabs/i);
});

test("tasks of one agent share its instructions in either kind of cache, as root and as child", async () => {
  await add("wordy", "", "Weigh each claim against the order's history. ".repeat(400));
  const jobs = [job(), job(), job()];
  const files = (rule: string) => [
    { path: "AGENTS.md", content: rule },
    { path: rule, content: "" },
  ];
  await run(jobs[0], { agent: "wordy", user: "ann", files: files("One") });
  await run(jobs[1], { agent: "wordy", user: "bob", files: files("Two") });
  await run(job({ steps: [delegate(jobs[2], { agent: "wordy" })] }), { agent: "planner" });
  for (const { exchanges } of jobs.slice(1)) {
    expect(Math.min(exchanges[0].cached, exchanges[0].cachedAtBreakpoints)).toBeGreaterThan(5_000);
  }
});

describe("models", () => {
  const modelsOf = (...jobs: Job[]): string[] => jobs.map((one) => requestOf(one).model);

  test("are each agent's own, or else the task's, and a chosen one wins for the root alone", async () => {
    await add("large", "model: large-1\nreasoning_effort: high");
    await add("small", "model: small-1");
    for (const [options, expected] of [
      [{}, ["large-1", "small-1", "scripted"]],
      [{ model: "chosen" }, ["chosen", "small-1", "chosen"]],
      [{ model: "usual", modelIsDefault: true }, ["large-1", "small-1", "usual"]],
    ]) {
      const plain = job();
      const small = job({ steps: [delegate(plain)] });
      const root = job({ steps: [delegate(small, { agent: "small" })] });
      await run(root, { agent: "large", ...options });
      expect(modelsOf(root, small, plain)).toEqual(expected);
      expect([root, small].map((one) => requestOf(one).reasoning_effort)).toEqual(["high", undefined]);
    }
  });

  test("can be set for a built-in agent, which then shares no other model's context", async () => {
    await add("executor", "model: small-1", "");
    const child = job();
    const root = job({ steps: [delegate(child, { context: "shared" }), delegate(child)] });
    await run(root, { agent: "planner" });
    await stack.client.removeAgent("executor");
    expect(modelsOf(root, child)).toEqual(["scripted", "small-1"]);
    expect(root.lastPrompt).toMatch(/can take a shared context: all but executor/);
    expect(root.results[0]).toMatch(/^Not started: executor has a model [^\n]+$/);
  });

  test("fall back to the agent's own list", async () => {
    await add("hardy", "model: gone\nfallback_models: [spare]");
    const root = job();
    await run(root, { agent: "hardy" });
    expect(modelsOf(root)).toEqual(["spare"]);
  });

  test("that the provider does not know fail their agent alone", async () => {
    await add("lost", "model: gone");
    const root = job({ steps: [delegate(job(), { agent: "lost" })] });
    await run(root);
    expect(root.results[0]).toMatch(/^The agent did not finish.*HTTP 404.*Check the model's name/);
  });

  test("and instructions follow a follow-up's agent, and its present definition", async () => {
    await add("moving", "model: first", "Old words.");
    const jobs = [job(), job(), job(), job()];
    let task = await run(jobs[0], { agent: "moving" });
    task = await run(jobs[1], { continueTaskId: task.id });
    await add("moving", "model: second", "New words.");
    task = await run(jobs[2], { continueTaskId: task.id });
    const { verified } = await stack.client.tasks.getPrompt({ taskId: task.id });
    await add("away", "served_by: program", "");
    task = await stack.submit("Go on.", { continueTaskId: task.id, agent: "away" });
    await firstEvents(task, "workUpdated");
    await task.cancel();
    await run(jobs[3], { continueTaskId: task.id, agent: "executor" });
    expect(verified).toBe(true);
    expect(modelsOf(...jobs)).toEqual(["first", "first", "second", "scripted"]);
    expect(jobs[1].lastPrompt.startsWith(jobs[0].lastPrompt)).toBe(true);
    expect(jobs.map(({ lastPrompt }) => lastPrompt.match(/(Old|New) words/g)?.join())).toEqual([
      "Old words",
      "Old words",
      "New words",
      undefined,
    ]);
  });
});

test("a shared child has its parent's request, and its own instructions after it", async () => {
  await add("lead");
  await add("checker", "functions: [file_read]\nskills: []");
  const child = job();
  const root = job({ steps: [delegate(child, { agent: "checker", context: "shared" })] });
  await run(root, { agent: "lead" });
  const [{ messages, tools }, own] = [requestOf(root), requestOf(child)];
  expect([own.tools, own.messages.slice(0, messages.length)]).toEqual([tools, messages]);
  expect(textOf(own.messages[messages.length])).toMatch(
    /lead is not for you\.\n.*Act as checker does\.\nYou may call: file_read\./s,
  );
});

test("an agent has only its skills, and people hear of one that is missing", async () => {
  const scratch = mkdtempSync(join(tmpdir(), "cuebus-named-"));
  for (const name of ["returns", "shipping"]) {
    mkdirSync(join(scratch, name));
    writeFileSync(join(scratch, name, "SKILL.md"), `---\nname: ${name}\ndescription: About ${name}.\n---\nBody`);
    await stack.client.addSkill(join(scratch, name));
  }
  rmSync(scratch, { recursive: true });
  await add("skilled", "skills: [returns, pricing]");
  const below = job();
  const [root, child] = [job(), job({ steps: [delegate(below)] })];
  const tasks = [
    await run(root, { agent: "skilled" }),
    await run(job({ steps: [delegate(child, { agent: "skilled" })] })),
  ];
  for (const one of [root, child, below]) expect(one.lastPrompt.match(/About \w+/g)).toEqual(["About returns"]);
  for (const task of tasks) {
    const warnings = (await eventsOf(task, "agentStarted")).flatMap((started) => started.warnings);
    expect(warnings).toEqual([expect.stringMatching(/goes without these skills.*: pricing$/)]);
  }
});

test("an agent's schema is the default for its result, and the asker's replaces it", async () => {
  await add("typed", "output_schema: {type: object, required: [refund], properties: {refund: {type: number}}}");
  const fitting = () => job({ steps: [call("submit_result", { result: "no" })], result: { refund: 5 } });
  const task = await run(fitting(), { agent: "typed" });
  const { config, status } = await task.get();
  expect(config.outputSchema.required).toEqual(["refund"]);
  expect(status.message.parts.map(({ content }) => content.value)).toContainEqual({ refund: 5 });

  const other = job({ steps: [call("submit_result", { result: { refund: 5 } })], result: 7 });
  const asks = [
    delegate(fitting(), { agent: "typed" }),
    delegate(other, { agent: "typed", output_schema: { type: "number" } }),
  ];
  const root = job({ steps: asks });
  await run(root);
  expect(root.results).toEqual(['{"refund":5}', "7"]);
});

describe("an agent's limits", () => {
  test("bind it and all below it, whatever the task's are, and its parent goes on", async () => {
    await add("brief", "max_steps: 3");
    const below = job({ steps: ["a", "b", "c", "d"].map(plan) });
    const child = job({ steps: [delegate(below)] });
    const root = job({ steps: [delegate(child, { agent: "brief" })] });
    const task = await run(root, { limits: { steps: 100 } });
    expect([child.exchanges.length, below.exchanges.length]).toEqual([1, 2]);
    expect(root.results[0]).toMatch(/The agent brief has reached its own limit.* 3 steps/);
    expect((await task.get()).status.reason).toBe("");
  });

  test.each([
    ["model: priced\nmax_cost: 0.01", "AGENT_LIMIT_SPENT", 1],
    ["max_cost: 0.01", "PRICE_UNKNOWN", 0],
  ])("of %j end a root with %s", async (keys, reason, calls) => {
    await add("frugal", keys);
    const root = job({ steps: ["a", "b"].map(plan) });
    const task = await run(root, { agent: "frugal" });
    expect([(await task.get()).status.reason, root.exchanges.length]).toEqual([reason, calls]);
  });

  test("end a model call that outlasts its time", async () => {
    await add("hasty", "max_time: 1s");
    const task = await run(job({ answer: () => new Promise(() => {}) }), { agent: "hasty" });
    expect((await task.get()).status.reason).toBe("AGENT_LIMIT_SPENT");
  });
});
