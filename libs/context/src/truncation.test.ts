import { describe, expect, test } from "vitest";
import { cutOf, excessImages, nextReduction, probeOf, wasReadWhole } from "./index.ts";
import { lines, TestAgent } from "./testing/agent.ts";

const system = "You are an agent, and here is how you work. ".repeat(110);
const sum = (sizes) => sizes.reduce((total, size) => total + size, 0);
const sizesOf = ({ messages }, perToken) =>
  messages.map(({ text, calls }) => Math.ceil((text + JSON.stringify(calls ?? "")).length / perToken) + 3);

/** Each gives the count that it reports for messages of these sizes. */
const CUTTING = {
  "to the brim": (sizes, window) => Math.min(sum(sizes), window),
  "to half": (sizes, window) => (sum(sizes) > window ? window / 2 + 2 : sum(sizes)),
  "from the middle": (sizes, window) => {
    const [start, rest] = [sum(sizes.slice(0, 3)), sizes.slice(3)];
    while (rest.length > 1 && start + sum(rest) > window) rest.shift();
    return Math.min(start + sum(rest), window);
  },
  "by whole messages": ([first, ...rest], window) => {
    while (rest.length > 1 && first + sum(rest) > window) rest.shift();
    return Math.min(first + sum(rest), window);
  },
};

/** Works on, reducing whenever a cut is found. */
async function run(count, { chars = [2_000], steps = 30, perToken = 4, reply, output = lines, model, task } = {}) {
  const agent = new TestAgent({ system, compaction: "threshold", model }, task);
  const taken = [];
  while (taken.length < steps) {
    const prompt = await agent.request();
    const sizes = sizesOf(prompt, perToken);
    const usage = { inputTokens: count(sizes, taken.at(-1) ?? 0, agent) };
    const cut = cutOf(agent.history, prompt, usage);
    const probed = () => ({ inputTokens: count(sizesOf(probeOf(prompt), perToken), 0, agent) });
    if (cut && !(cut.isInDoubt && wasReadWhole(prompt, usage, probed())))
      agent.add({ type: "overflowed", step: taken.length + 1, ...cut, wasCut: true });
    else {
      const result = output(`log-${taken.length}`, chars[taken.length % chars.length]);
      await agent.step([{ name: "shell", args: { command: "cat log" }, result }], { ...reply, usage });
      taken.push(sum(sizes));
      if (reply && taken.length % 7 === 0) agent.tell("steer", "Go on.");
    }
  }
  return { agent, taken, windows: agent.entries("overflowed").map(({ window }) => window) };
}

describe.each(Object.keys(CUTTING))("a server that cuts %s", (how) => {
  test.each([
    [4_096, [1_500], 4],
    [8_192, [300, 7_000, 90], 3],
    [6_000, [2_000, 4_000], 4],
  ])("is found out at a window of %i", async (window, chars, perToken) => {
    const { windows, taken } = await run((sizes) => CUTTING[how](sizes, window), { chars, perToken });
    expect(windows.at(-1)).toBeLessThanOrEqual(window);
    expect(windows.at(-1)).toBeGreaterThan(window * 0.75);
    expect(windows.length).toBeLessThanOrEqual(2);
    // A cut of less than our estimate's error shows only in the next count.
    expect(taken.filter((tokens) => tokens > window).length).toBeLessThanOrEqual(1);
    expect(Math.max(...taken)).toBeLessThan(window * 1.1);
  });

  test("is found out in the very first prompt", async () => {
    const options = { task: lines("task", 30_000), steps: 3 };
    const { windows, taken } = await run((sizes) => CUTTING[how](sizes, 4_096), options);
    expect([windows, Math.max(...taken) <= 4_096]).toEqual([[4_096], true]);
  });
});

test("a count that is a window's size is in doubt until a probe has been counted", async () => {
  const options = { chars: [2_000], steps: 7 };
  const { taken } = await run(sum, options);
  const [exact, over] = [0, 40].map((excess) => (sizes) => sum(sizes) + 4_096 + excess - taken[5]);
  expect((await run(exact, options)).windows).toEqual([]);
  expect((await run((sizes) => Math.min(over(sizes), 4_096), { ...options, steps: 6 })).windows).toEqual([4_096]);
});

test("a window that is too small says how to raise it, and a follow-up finds it raised", async () => {
  await expect(run((sizes) => Math.min(sum(sizes), 2_048))).rejects.toThrow(/2048 tokens.*OLLAMA_CONTEXT_LENGTH/);
  const agent = new TestAgent({ system });
  agent.add({ type: "overflowed", step: 1, window: 2_048, promptTokens: 3_000, wasCut: true });
  expect(nextReduction(agent.fork().history, 0)).toBeUndefined();
});

const reasoning = { native: { reasoning: "Hm, let me think. ".repeat(200) } };
const stepsSinceSteer = ({ history }) => history.parts.length - history.parts.findLastIndex(({ source }) => source) - 1;

test.each([
  ["counts all", sum, { chars: [30, 7_000, 400] }],
  ["counts sparingly", sum, { perToken: 6 }],
  ["changes to a more sparing tokenizer", (sizes) => Math.ceil(sum(sizes) * (sizes.length < 12 ? 1.3 : 1))],
  ["takes turns between tokenizers", (sizes) => Math.ceil(sum(sizes) * (sizes.length % 4 > 1 ? 1.3 : 1))],
  ["counts a request twice when it has retried it", (sizes) => sum(sizes) * (sizes.length % 10 > 1 ? 1 : 2)],
  ["gives no count", () => undefined],
  ...[1, 100, 1_000, 1_234, 5_000, 100_000].map((count) => [`always says ${count}`, () => count]),
  ["counts only what was not cached", (sizes, before) => sum(sizes) - before, { chars: [7_000, 7_000, 90, 5_000] }],
  ["has a cache that is lost now and then", (sizes, before) => sum(sizes) - (sizes.length % 3 ? before : 0)],
  [
    "strips reasoning at a user message",
    (sizes, _, agent) => sum(sizes) + 900 * stepsSinceSteer(agent),
    { reply: reasoning, chars: [200] },
  ],
  ["makes few tokens of a ruled line", (sizes) => 1_300 + sizes.length * 70, { output: () => "=".repeat(7_000) }],
  ["is a maker's own", (sizes) => Math.min(sum(sizes), 4_096), { model: { dialect: "openrouter" } }],
])("there is no alarm for a server that %s", async (_, count, ...options) => {
  expect((await run(count, ...options)).windows).toEqual([]);
});

test("past the limit of images the oldest give way, and those that the model has yet to see go last", async () => {
  const agent = new TestAgent({ model: { rules: { maxImages: 4 } } });
  const read = (base64) => ({
    name: "file_read",
    args: {},
    result: { text: "", isError: false, images: [{ mediaType: "image/png", base64 }] },
  });
  const shownAfter = async (...names) => {
    await agent.step(names.map(read));
    const excess = excessImages(agent.history);
    if (excess) agent.add(excess);
    const results = (await agent.request()).messages.filter(({ role }) => role === "tool");
    return results.map(({ images, text }) => images?.[0].base64 ?? (/left out/.test(text) ? "-" : "?")).join("");
  };
  expect(await shownAfter("a", "b", "c", "d")).toBe("abcd");
  expect(await shownAfter("e")).toBe("---de");
  expect(await shownAfter("f", "g", "h")).toBe("-----fgh");
  expect(await shownAfter("i", "j", "k", "l", "m")).toBe("---------jklm");
});
