// The agents on the real local model, with llama-server's own counts read off the wire.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { startLocalModel } from "@cuebus/local-model";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventsOf, startStack } from "../support/index.ts";

const LOG = join(import.meta.dirname, "../../examples/access.log");
const limits = { maxSteps: 12 };

/** For each reply, the tokens that llama-server took from its cache, and those that it had to read. */
const timings = [];
let model, tap, stack;

async function forward(request, response) {
  const headers = { authorization: `Bearer ${model.apiKey}` };
  const upstream = await fetch(new URL(request.url, model.baseUrl), {
    method: "POST",
    headers,
    body: await text(request),
  });
  const body = await upstream.text();
  const last = body.split("\n").findLast((line) => line.includes('"timings"'));
  if (last) timings.push(JSON.parse(last.replace(/^data: /, "")).timings);
  response.writeHead(upstream.status, { "content-type": upstream.headers.get("content-type") }).end(body);
}

beforeAll(async () => {
  model = await startLocalModel({ onProgress() {} });
  // A cancelled task's request is still under way when the model stops.
  tap = createServer((request, response) => forward(request, response).catch(() => response.destroy()));
  await once(tap.listen(0, "127.0.0.1"), "listening");
  const local = { ...model, baseUrl: `http://127.0.0.1:${tap.address().port}/v1` };
  stack = await startStack({
    models: { provider: "local", local, model: undefined, openaiBaseUrl: undefined, contextWindow: undefined },
  });
});

afterAll(async () => {
  await stack?.stop();
  tap?.close();
  await model?.stop();
});

async function show(task, isLast = (_kind) => false) {
  for await (const { agent, kind } of task.events()) {
    if (/tool|message|plan/i.test(kind.$case)) console.log(agent?.id, JSON.stringify(kind.value).slice(0, 600));
    if (isLast(kind)) return kind.value;
  }
}

test("explain agrees with llama-server's own cache counts", async () => {
  const before = timings.length;
  const task = await stack.submit("How many lines does access.log have?", { files: [LOG], limits, unattended: true });
  await show(task);

  const { steps } = await stack.client.tasks.explainTask({ taskId: task.id });
  const own = timings.slice(before).map(({ cache_n, prompt_n }) => ({ cached: cache_n, prompt: cache_n + prompt_n }));
  console.table(own);
  expect(steps.map(({ usage }) => ({ cached: usage.cacheReadTokens, prompt: usage.inputTokens }))).toEqual(own);
  expect(own.length).toBeGreaterThan(1);
  for (const [index, { cached }] of own.slice(1).entries()) expect(cached).toBeGreaterThanOrEqual(own[index].prompt);
  expect(steps.slice(1).flatMap(({ miss }) => miss ?? [])).toEqual([]);
});

test("a planner's shared child takes up the executor's role, on the planner's cache", async () => {
  const words = 'Delegate this to an executor, with context "shared": how many lines does access.log have?';
  const task = await stack.submit(words, { agent: "planner", files: [LOG], limits, unattended: true });
  const returned = await show(task, ({ $case, value }) => $case === "toolCallFinished" && value.name === "delegate");
  // With its answer in hand, a planner this small goes on to think of more work.
  await task.cancel();

  expect(returned.result).toMatch(/\b400\b/);
  const { agents } = await stack.client.tasks.explainTask({ taskId: task.id });
  const child = agents.find(({ role }) => role === "executor");
  const { agent, steps } = await stack.client.tasks.explainTask({ taskId: task.id, agentId: child.id });
  const { steps: parentSteps } = await stack.client.tasks.explainTask({ taskId: task.id });
  const forkedAt = parentSteps[agent.fork.afterStep];
  expect(steps[0].usage.cacheReadTokens / forkedAt.usage.inputTokens).toBeGreaterThan(0.99);
  const calls = (await eventsOf(task, "toolCallStarted")).filter((event) => event.agent === child.id);
  expect(calls.map(({ toolCall }) => toolCall.name)).toContain("shell");
});
