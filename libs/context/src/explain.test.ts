import { expect, test } from "vitest";
import { buildPrompt, explain, traceOf } from "./index.ts";
import { shell, TestAgent } from "./testing/agent.ts";

const prices = { input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5 };
const causesOf = (agent: TestAgent) => explain(agent.journal).steps.flatMap(({ miss }) => miss?.cause ?? []);

test("each miss has its cause, and a hit has none", async () => {
  const agent = new TestAgent({ system: "word ".repeat(400), model: { cacheTtlMs: 300_000 } });
  const miss = () => agent.step([shell("log")], { usage: { cacheReadTokens: 0 } });
  await miss();
  await miss();
  await agent.work(3);
  await miss();
  agent.now += 400_000;
  await miss();
  while (agent.entries("compacted").length === 0) await agent.work(1);
  expect(causesOf(agent)).toEqual(["first_request", "too_short", "provider", "expiry", "compaction"]);
  const { steps } = explain(agent.journal);
  expect(steps[5]?.miss?.missedTokens).toBe(steps[4]?.usage.inputTokens);
});

test("a compaction made because the cache had expired is not blamed for the miss", async () => {
  const agent = new TestAgent({ model: { cacheTtlMs: 300_000 } });
  await agent.work(30);
  agent.now += 400_000;
  await agent.work(1);
  expect(explain(agent.journal).reductions).toMatchObject([{ trigger: "cold_cache", afterStep: 30 }]);
  expect(causesOf(agent)).toEqual(["first_request", "expiry"]);
});

test("a summary is a miss, a side call and a reduction", async () => {
  const agent = new TestAgent({ contextLimit: 4_000 });
  while (agent.entries("summarized").length === 0) await agent.work(1, 400);
  const { steps, sideCalls, reductions, total } = explain(agent.journal);
  expect(steps.at(-1)?.miss?.cause).toBe("summary");
  expect(sideCalls).toMatchObject([{ purpose: "summary", afterStep: steps.length - 1 }]);
  expect(reductions.at(-1)).toMatchObject({ kind: "summary", location: "../context/transcript-root-1.txt" });
  expect(total.outputTokens).toBe(20 * steps.length + 100);
});

test("an unplanned change names the first message that differs, even with no cache counts", async () => {
  const agent = new TestAgent();
  await agent.work(3);
  const prompt = buildPrompt(agent.history);
  prompt.messages[2] = { role: "user", text: "It is now noon." };
  const trace = traceOf(agent.history, prompt);
  agent.add({ type: "replied", step: 4, text: "", calls: [], finish: "stop", usage: {}, askedAt: agent.now, trace });
  expect(explain(agent.journal).steps[3]?.miss).toMatchObject({
    cause: "unplanned",
    missedTokens: undefined,
    firstChange: { index: 2, role: "user", excerpt: "Count the logs. Leave worker 17 alone." },
  });
});

test("a trace holds only what a step added", async () => {
  const agent = new TestAgent();
  await agent.work(20);
  expect(agent.entries("replied").map(({ trace }) => trace?.added.length)).toEqual([3, ...Array(19).fill(2)]);
});

test("a fork reports its own steps, and none of its parent's breaks", async () => {
  const parent = new TestAgent();
  while (parent.entries("compacted").length === 0) {
    await parent.work(1);
    await parent.request();
  }
  const child = parent.fork("c");
  child.tell("task", "Go on.");
  await child.work(2);
  expect(explain(child.journal)).toMatchObject({ steps: [{ miss: undefined }, { miss: undefined }], reductions: [] });
});

test.each([
  ["model_changed", { model: { name: "other" } }],
  ["setup_changed", { instructions: "Be brief." }],
])("a follow-up's break is %s", async (cause, changes) => {
  const agent = new TestAgent();
  await agent.work(3);
  const followUp = agent.fork(undefined, changes);
  await followUp.work(2);
  expect(causesOf(followUp)).toEqual([cause]);
});

test("caching saves the discount on reads, less the surcharge on writes", async () => {
  const agent = new TestAgent({ model: { prices, cache: "breakpoints" } });
  await agent.step([], { usage: { inputTokens: 1_000, cacheReadTokens: 0, cacheWriteTokens: 1_000 } });
  await agent.step([], { usage: { inputTokens: 1_200, cacheReadTokens: 1_000, cacheWriteTokens: 200 } });
  const { savedByCaching, savedByCompaction } = explain(agent.journal);
  expect(savedByCaching.tokens).toBe(1_000);
  expect(savedByCaching.usd).toBeCloseTo((1_000 * 1.8 - 1_200 * 0.5) / 1e6, 9);
  expect(savedByCompaction).toEqual({ tokens: 0, usd: 0 });
});

test("what compaction is said to save is what the same task costs without it", async () => {
  const run = async (compaction: "economy" | "threshold") => {
    const agent = new TestAgent({ compaction, model: { prices: { input: 2, output: 10, cacheRead: 0.2 } } });
    await agent.work(150);
    const { total, savedByCompaction } = explain(agent.journal);
    const { inputTokens = 0, cacheReadTokens = 0 } = total;
    return { inputTokens, usd: (2 * inputTokens - 1.8 * cacheReadTokens) / 1e6, saved: savedByCompaction };
  };
  const [compacted, whole] = [await run("economy"), await run("threshold")];
  expect(whole.saved.tokens).toBe(0);
  expect((compacted.saved.tokens ?? 0) / (whole.inputTokens - compacted.inputTokens)).toBeCloseTo(1, 1);
  expect((compacted.saved.usd ?? 0) / (whole.usd - compacted.usd)).toBeCloseTo(1, 1);
});

test("unknown prices and counts stay unknown", async () => {
  const agent = new TestAgent();
  await agent.work(2);
  expect(explain(agent.journal).savedByCaching).toEqual({ tokens: expect.any(Number), usd: undefined });
  await agent.step([], { usage: { cacheReadTokens: undefined } });
  const { steps, total, savedByCaching, savedByCompaction } = explain(agent.journal);
  expect(steps[2]?.miss).toBeUndefined();
  expect([total.cacheReadTokens, total.costUsd, savedByCaching.tokens, savedByCompaction.usd]).toEqual(
    Array(4).fill(undefined),
  );
});
