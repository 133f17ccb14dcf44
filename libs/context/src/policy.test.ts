import { describe, expect, test } from "vitest";
import { buildPrompt, nextReduction } from "./index.ts";
import { Impossible, lines, type Options, shell, TestAgent, textOf } from "./testing/agent.ts";

async function stepsUntilCompaction(options: Options): Promise<number> {
  const agent = new TestAgent(options);
  while (agent.entries("compacted").length === 0) await agent.work(1);
  return agent.history.lastStep;
}

describe("economy", () => {
  test("compacts sooner where reading the cache is dear, and later where writing it is", async () => {
    const usual = await stepsUntilCompaction({});
    const priced = (cacheRead: number) => ({ model: { prices: { input: 2, output: 10, cacheRead } } });
    expect(await stepsUntilCompaction(priced(0.2))).toBe(usual);
    expect(await stepsUntilCompaction(priced(1))).toBeLessThan(usual);
    expect(await stepsUntilCompaction(priced(0.04))).toBeGreaterThan(usual);
    expect(await stepsUntilCompaction({ model: { cache: "breakpoints" } })).toBeGreaterThan(usual);
  });

  test.each([
    ["./a.py", 64_000, 66_000],
    ["other.py", 0, 40_000],
  ])("waits, up to half the limit, while a file that was read is edited: %s", async (path, least, most) => {
    const agent = new TestAgent();
    await agent.step([{ name: "file_read", args: { path: "a.py" }, result: lines("a.py", 20_000) }]);
    const edit = { name: "file_edit", args: { path, old: "a", new: "b" }, result: "Edited." };
    while (agent.entries("compacted").length === 0) await agent.step([edit, shell("tests", 4_000)]);
    expect(agent.entries("compacted")[0]?.tokensBefore).toBeGreaterThan(least);
    expect(agent.entries("compacted")[0]?.tokensBefore).toBeLessThan(most);
  });

  test("bills less than the threshold alone", async () => {
    const billOf = async (compaction: Options["compaction"]) => {
      const agent = new TestAgent({ compaction });
      await agent.work(200);
      const usages = agent.entries("replied").map(({ usage }) => usage);
      return usages.reduce(
        (bill, { inputTokens = 0, cacheReadTokens = 0 }) => bill + inputTokens - 0.9 * cacheReadTokens,
        0,
      );
    };
    expect(await billOf("economy")).toBeLessThan(0.7 * (await billOf("threshold")));
  });

  test.each([
    [300_000, "cold_cache"],
    [undefined, undefined],
  ])("after a long wait, with a cache that lasts %s ms: %s", async (cacheTtlMs, trigger) => {
    const agent = new TestAgent({ model: { cacheTtlMs } });
    await agent.work(30);
    expect(nextReduction(agent.history, agent.now)).toBeUndefined();
    const followUp = agent.fork();
    for (const waiting of [agent, followUp]) {
      waiting.now += 3_600_000;
      await waiting.request();
      expect(waiting.entries("compacted")[0]?.trigger).toBe(trigger);
    }
  });
});

test("threshold compacts the older half at the limit, and says truly what it gained", async () => {
  const agent = new TestAgent({ compaction: "threshold", contextLimit: 30_000 });
  while (agent.entries("compacted").length === 0) await agent.work(1);
  const [entry] = agent.entries("compacted");
  expect(entry).toMatchObject({ fromStep: 1, toStep: Math.ceil((agent.history.lastStep - 1) / 2) });
  expect(entry?.tokensBefore).toBeGreaterThan(30_000);
  expect((entry?.tokensAfter ?? 0) / (agent.requests.at(-1)?.tokens ?? 0)).toBeCloseTo(1, 1);
});

test.each([
  ["ten steps, though they pass the limit", 7_000, 8_000, 10],
  ["12,000 tokens", 1_000, undefined, 43],
])("recent steps stay whole: %s", async (_, chars, contextLimit, whole) => {
  const agent = new TestAgent({ contextLimit });
  await agent.work(90, chars);
  expect(agent.requests.some(({ reduced }) => reduced)).toBe(true);
  for (const [index, { prompt }] of agent.requests.entries()) {
    if (index >= whole) expect(textOf(prompt)).toContain(lines(`log-${index + 1 - whole}`, chars));
  }
});

test("the provider's count is the measure, so dense text does not overflow", async () => {
  const agent = new TestAgent({ model: { window: 16_000 }, bytesPerToken: 1.5 });
  for (let n = 0; n < 60; n++) await agent.step([{ ...shell("log"), result: "日志里没有错误。\n".repeat(100) }]);
  expect(agent.entries("overflowed")).toEqual([]);
});

test("a provider that counts nothing is estimated instead", async () => {
  const agent = new TestAgent({ model: { window: 16_000 } });
  for (let n = 0; n < 60; n++) await agent.step([shell("log")], { usage: { inputTokens: n % 2 ? 0 : undefined } });
  expect(agent.entries("overflowed")).toEqual([]);
});

test("images count toward the size, and leave with a compaction", async () => {
  const agent = new TestAgent({ contextLimit: 20_000, compaction: "threshold" });
  const result = { text: "a.png", isError: false, images: [{ mediaType: "image/png", base64: "AAAA" }] };
  const call = { name: "file_read", args: { path: "a.png" }, result };
  for (let n = 0; n < 14; n++) await agent.step([call], { usage: { inputTokens: undefined } });
  const results = (await agent.request()).messages.filter((message) => message.role === "tool");
  expect(results[0]).toMatchObject({ text: expect.stringMatching(/^a.png\n\[image dropped\]/) });
  expect(results[0]?.images).toBeUndefined();
  expect(results.at(-1)?.images).toHaveLength(1);
});

describe("the window", () => {
  test.each<[Options["tells"]]>([[["window", "promptTokens"]], [["window"]], [["promptTokens"]], [[]]])(
    "is learned from one overflow that states %j",
    async (tells) => {
      const agent = new TestAgent({ realWindow: 16_000, tells });
      await agent.work(150);
      expect(agent.entries("overflowed")).toHaveLength(1);
      expect(textOf(await agent.request())).toContain(lines("log-141", 2_000));
    },
  );

  test("a false overflow early on does not cost the model its later results", async () => {
    const agent = new TestAgent();
    await agent.work(2, 500);
    agent.add({ type: "overflowed", step: 3 });
    await agent.work(15, 5_000);
    expect(agent.entries("compacted")).toMatchObject([{ trigger: "window", toStep: 1 }]);
    expect(agent.entries("summarized")).toEqual([]);
  });

  test("parallel results that exceed it together each keep their start", async () => {
    const agent = new TestAgent({ model: { window: 8_000 } });
    await agent.step(Array.from({ length: 12 }, (_, n) => shell(`part-${n}`, 7_000)));
    const results = (await agent.request()).messages.filter((message) => message.role === "tool");
    expect(results.map(({ text }) => text.split("\n")[0])).toEqual(results.map((_, n) => `part-${n} begins`));
    expect(results).toHaveLength(12);
    expect(agent.files.get("1-12.txt")).toBe(lines("part-11", 7_000));
  });

  test.each([
    ["known", { model: { window: 8_000 } }],
    ["learned", { realWindow: 8_000 }],
  ])("a task that alone exceeds the %s window is offloaded, with no model asked", async (_, options) => {
    const task = lines("task", 60_000);
    const agent = new TestAgent(options, task);
    expect(textOf(await agent.request())).toMatch(/task begins.*\.\.\/context\/.*task ends/s);
    expect([...agent.files.values()].some((text) => text.includes(task))).toBe(true);
    expect(agent.summaryRequests).toEqual([]);
  });

  test.each([
    ["known", { model: { window: 2_000 } }],
    ["learned", { realWindow: 2_000 }],
  ])("functions that alone exceed the %s window end the task clearly", async (_, options) => {
    const functions = [{ name: "shell", description: "word ".repeat(3_000), parameters: {} }];
    const request = new TestAgent({ ...options, functions }).request();
    await expect(request).rejects.toThrow(Impossible);
    await expect(request).rejects.toThrow(/does not fit the model scripted.*larger window/);
  });

  test("a provider that refuses everything is not asked for ever", async () => {
    const agent = new TestAgent();
    await agent.work(40);
    agent.options.realWindow = 1;
    await expect(agent.request()).rejects.toThrow(Impossible);
    expect(textOf(buildPrompt(agent.history))).toContain("Leave worker 17 alone.");
  });
});
