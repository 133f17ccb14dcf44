import { PlanStepState, TaskState } from "@cuebus/protocol/api";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { atOnce, call, delegate, eventsOf, gate, renderPrompt, shell, startStack } from "../support/index.ts";

const COUNT = { type: "object", properties: { count: { type: "integer" } }, required: ["count"] };

let stack;
const script = (given = {}) => stack.provider.job(given);
beforeAll(async () => {
  stack = await startStack({ slots: 4, models: { cache: "breakpoints" } });
});
afterEach(() => {
  stack.provider.options.fault = undefined;
  expect(stack.provider.rejections).toEqual([]);
});
afterAll(() => stack.stop());

async function plansOf(task) {
  const nameOf = (state) => Object.keys(PlanStepState).find((name) => PlanStepState[name] === state);
  const show = ({ title, state }) => `${title} ${nameOf(state).replace("PLAN_STEP_STATE_", "")}`;
  return (await eventsOf(task, "planUpdated")).map(({ plan }) => plan.steps.map(show).join(", "));
}

async function storedBytes(task, actor) {
  const records = await Array.fromAsync(
    stack.bus.journals.read({ tenant: "default", thread: task.id, task: task.id, actor }),
  );
  return JSON.stringify(records).length;
}

test("an isolated child gets names of files, and only its result comes back", async () => {
  const child = script({ steps: [shell("cat secret.txt")], answer: "It names a bird." });
  const parent = script({ goal: "PARENT'S OWN WORDS.", steps: [delegate(child, { files: ["secret.txt"] })] });
  await (
    await stack.submit(parent, { files: [{ path: "secret.txt", content: "heron" }], instructions: "Be brief." })
  ).result();
  const first = renderPrompt(child.exchanges[0].request);
  expect(first[0]).toBe(renderPrompt(parent.exchanges[0].request)[0]);
  expect(first.join("")).toMatch(/Be brief.*Files to look at: secret.txt/s);
  expect(first.join("")).not.toMatch(/heron|PARENT'S/);
  expect(parent.results).toEqual(["It names a bird."]);
  expect(parent.lastPrompt).not.toContain("heron");
});

test("after 40 steps, eight shared children read the parent's prompt from the cache, and copy nothing", async () => {
  const children = Array.from({ length: 8 }, () => script({ steps: [shell("true")] }));
  const parent = script({
    steps: [
      ...Array.from({ length: 40 }, (_, step) => shell(`seq ${step * 1_000} ${step * 1_000 + 350}`)),
      atOnce(...children.map((child) => delegate(child, { context: "shared" }))),
    ],
  });
  const task = await stack.submit(parent);
  await task.result();
  const forked = parent.exchanges[40];
  for (const [first] of children.map(({ exchanges }) => exchanges)) {
    expect(renderPrompt(first.request).join("").startsWith(renderPrompt(forked.request).join(""))).toBe(true);
    expect(first.cached / forked.tokens).toBeGreaterThanOrEqual(0.99);
    expect(first.cachedAtBreakpoints / forked.tokens).toBeGreaterThanOrEqual(0.99);
  }
  const started = (await eventsOf(task, "agentStarted")).filter(({ sharedContext }) => sharedContext);
  expect(started).toHaveLength(8);
  const parentBytes = await storedBytes(task, "root");
  for (const { agent } of started) expect(await storedBytes(task, agent)).toBeLessThan(parentBytes / 20);
});

test("a planner's shared child is an executor, whose plan is its own", async () => {
  const plan = (title, more) => call("update_plan", { steps: [{ id: 1, title, ...more }] });
  const child = script({ steps: [shell("echo ran"), plan("Mine")] });
  const planner = script({
    steps: [shell("echo ran"), plan("All", { done: true }), delegate(child, { context: "shared" })],
  });
  const task = await stack.submit(planner, { agent: "planner" });
  await task.result();
  expect(await plansOf(task)).toEqual(["All DONE", "Mine PENDING"]);
  expect((await task.get()).plan.steps).toMatchObject([{ title: "All" }]);
  expect(planner.results[0]).toMatch(/may not call shell/);
  expect(child.results).toEqual([expect.stringMatching(/^ran/), expect.stringMatching(/^The plan is set/)]);
  expect(child.lastPrompt).toMatch(/You are the planner.*replaces the one above.*You are the executor/s);
});

test("an executor marks its own steps, and its answer ends the one under way", async () => {
  const plan = (...statuses) =>
    call("update_plan", { steps: statuses.map((status, id) => ({ id, title: "abc"[id], status })) });
  const task = await stack.submit(script({ steps: [plan("running", null, null), plan("done", "running", null)] }));
  await task.result();
  expect(await plansOf(task)).toEqual([
    "a RUNNING, b PENDING, c PENDING",
    "a DONE, b RUNNING, c PENDING",
    "a DONE, b DONE, c PENDING",
  ]);
});

test("a planner with 100 children completes on four slots", async () => {
  const children = Array.from({ length: 100 }, (_, n) =>
    script({ steps: [shell(`touch part-${n}`)], answer: `#${n}` }),
  );
  const planner = script({
    steps: [atOnce(...children.map((child) => delegate(child))), call("glob", { pattern: "part-*" })],
  });
  await (await stack.submit(planner, { agent: "planner" })).result();
  expect(planner.results[0].split("\n")).toEqual(children.map((_, n) => `#${n}`));
  expect(planner.results[1].match(/part-\d+/g)).toHaveLength(100);
});

test("agents that wait to retry hold no slot", async () => {
  const limited = Array.from({ length: 6 }, () => script());
  const refused = new Set();
  stack.provider.options.fault = (_, { job }) =>
    limited.includes(job) && refused.add(job)
      ? { status: 429, code: "rate_limit_exceeded", headers: { "retry-after": "50" } }
      : undefined;
  const waiting = await Promise.all(limited.map((job) => stack.submit(job)));
  await expect.poll(() => refused.size).toBe(6);
  expect(await (await stack.submit(script())).result()).toBe("All done.");
  expect((await waiting[0].get()).status).toMatchObject({ state: TaskState.TASK_STATE_WORKING, reason: "RETRYING" });
  await Promise.all(waiting.map((task) => task.cancel()));
});

test("depth is limited, with an error that the model can act on", async () => {
  const chain = [script()];
  for (let level = 0; level < 5; level++) chain.unshift(script({ steps: [delegate(chain[0])] }));
  await (await stack.submit(chain[0])).result();
  expect(chain[4].results[0]).toMatch(/nest at most 4 deep/);
  expect(chain[5].exchanges).toEqual([]);
});

test("a result that does not fit goes back with the reason, and is then asked for under the schema", async () => {
  const wrong = call("submit_result", { result: { count: "three" } });
  const child = script({ steps: [wrong, wrong], result: { count: 3 } });
  const parent = script({ steps: [delegate(child, { output_schema: COUNT })] });
  await (await stack.submit(parent)).result();
  expect(child.lastPrompt).toContain(`\`\`\`json\n${JSON.stringify(COUNT)}\n\`\`\``);
  expect(child.results[0]).toMatch(/result\/count must be integer/);
  expect(child.exchanges.map(({ request }) => request.response_format?.type)).toEqual([
    undefined,
    undefined,
    "json_schema",
  ]);
  expect(parent.results).toEqual(['{"count":3}']);
});

test("a child's failure, and a broken schema, are results", async () => {
  const child = script({ result: { count: "never right" } });
  const parent = script({
    steps: [delegate(child, { output_schema: COUNT }), delegate(child, { output_schema: { type: "int" } })],
  });
  expect(await (await stack.submit(parent)).result()).toBe("All done.");
  expect(parent.results).toEqual([
    expect.stringMatching(/did not finish.*must be integer/),
    expect.stringMatching(/not a valid JSON Schema/),
  ]);
});

test("a 64-bit id stays exact in wrapped schemas, in a child's constrained reply and in the task's result", async () => {
  const [id, next] = [1234567890123456789n, 1234567890123456790n];
  const exact = (integer) => JSON.rawJSON(String(integer));
  const wrapped = (only) => ({ name: "row", schema: { ...COUNT, properties: { count: { enum: [only] } } } });
  const near = call("submit_result", { result: { count: exact(next) } });
  const child = script({ steps: [near, near], result: { count: exact(id) } });
  const parent = script({
    steps: [delegate(child, { output_schema: JSON.stringify(wrapped(exact(id))) })],
    result: { count: String(id) },
  });
  const task = await stack.submit(parent, { schema: wrapped(id) });
  expect(await task.result()).toEqual({ count: id });
  expect(child.results[0]).toContain(`allowed values: [${id}]`);
  expect(parent.results).toEqual([`{"count":${id}}`]);
  const { config, status } = await task.get();
  expect(config.outputSchemaJson).toContain(`{"enum":[${id}]}`);
  expect(status.message.parts.map(({ content }) => content.value)).toEqual([`{"count":${id}}`, { count: String(id) }]);
});

test("a planner serves as an executor's tool, and its plan outlives a summary", async () => {
  const hold = gate();
  const plan = call("update_plan", { steps: [{ id: 1, title: "Count the herons" }] });
  const looks = Array.from({ length: 30 }, (_, n) => ({
    ...call("glob", { pattern: `${n}*` }),
    text: "Looking. ".repeat(40),
  }));
  const planner = script({
    steps: [plan, delegate(script(), { step: 1 }), ...looks],
    answer: () => hold.pass().then(() => "Done."),
  });
  const task = await stack.submit(script({ steps: [delegate(planner, { agent: "planner" })] }), {
    contextLimit: 4_500,
  });
  await hold.reached;
  expect(planner.lastPrompt).not.toContain("<call update_plan>");
  expect(planner.lastPrompt).toMatch(/done.*Count the herons|Count the herons.*done/);
  hold.open();
  const states = (await eventsOf(task, "planUpdated")).map(({ plan }) => plan.steps[0].state);
  expect(states).toEqual([
    PlanStepState.PLAN_STEP_STATE_PENDING,
    PlanStepState.PLAN_STEP_STATE_RUNNING,
    PlanStepState.PLAN_STEP_STATE_DONE,
  ]);
});

test("a step does not start beside one that it depends on, whichever the reply lists first", async () => {
  const [first, second] = [script(), script()];
  const steps = [
    { id: "a", title: "A" },
    { id: "b", title: "B", depends_on: ["a"] },
  ];
  const planner = script({
    steps: [call("update_plan", { steps }), atOnce(delegate(second, { step: "b" }), delegate(first, { step: "a" }))],
  });
  await (await stack.submit(planner, { agent: "planner" })).result();
  expect([first.finished, second.exchanges]).toEqual([true, []]);
  expect(planner.lastPrompt).toContain('Step "b" depends on "a"');
});
