import type { Prompt } from "@cuebus/protocol";
import { expect, test } from "vitest";
import { applyEntry, buildPrompt, emptyHistory, withProjectInstructions } from "./index.ts";
import { shell, TestAgent, unmarked } from "./testing/agent.ts";
import { sizeOf } from "./tokens.ts";

const marksOf = ({ messages }: Prompt) => messages.flatMap((message, index) => (message.breakpoint ? index : []));
const repliesOf = ({ messages }: Prompt) => messages.filter((message) => message.role === "assistant");

test("results stand in the order of their calls, and words said meanwhile come after them", async () => {
  const agent = new TestAgent({ system: "System.", instructions: "Be brief." }, "Task.");
  const calls = ["a", "b", "c"].map((result) => ({ ...shell(result), result }));
  await agent.step(calls, { text: "Three." }, () => agent.tell("steer", "Hurry."));
  expect(buildPrompt(agent.history).messages.map(({ role, text }) => `${role}: ${text}`)).toEqual([
    "system: System.\n\nBe brief.",
    "user: You are the executor.",
    "user: Task.",
    "assistant: Three.",
    "tool: a",
    "tool: b",
    "tool: c",
    "user: Hurry.",
  ]);
});

test.each([
  ["breakpoints", ["system: Own.", "system: Be brief.", "user: The project's"]],
  ["prefix", ["system: Own.\n\nBe brief.", "user: The project's"]],
])("a named agent's instructions end at a mark, before what a task adds: %s", (cache, starts) => {
  const own = {
    model: { window: 100_000, cache },
    functions: [],
    system: "Own.",
    writtenFor: "desk",
    instructions: "Be brief.",
  };
  const setup = withProjectInstructions(own, {
    files: [{ path: "AGENTS.md", text: "Tabs.", isCut: false }],
    below: [],
  });
  const history = emptyHistory();
  applyEntry(history, { type: "started", agent: "root", setup });
  const { messages } = buildPrompt(history);
  expect(messages.map(({ role, text }) => `${role}: ${text}`.replace(/ own instructions.*/s, ""))).toEqual(starts);
  expect(marksOf({ messages })).toEqual([...starts.keys()]);
});

test("the prompt shows the text that a reduction stored, whichever version wrote it", async () => {
  const agent = new TestAgent();
  await agent.work(2);
  const forms = [{ step: 1, calls: [{ result: "an older wording" }] }];
  const facts = { fromStep: 1, toStep: 1, location: "", tokensBefore: 2, tokensAfter: 1 };
  agent.add({ type: "compacted", trigger: "economy", forms, ...facts });
  expect(buildPrompt(agent.history).messages[4]?.text).toBe("an older wording");
});

test("a task resumed tomorrow on another replica has the same bytes", async () => {
  const agent = new TestAgent({ contextLimit: 8_000 });
  await agent.work(120);
  const before = await agent.request();
  const replica = agent.fork();
  replica.now += 86_400_000;
  expect(agent.entries("summarized")).not.toEqual([]);
  expect(unmarked(await replica.request())).toEqual(unmarked(before));
});

test("reasoning is replayed until a reduction, and is stale from then on", async () => {
  const agent = new TestAgent();
  const step = () => agent.step([shell("log")], { native: { signature: "s" } });
  while (agent.entries("compacted").length === 0) await step();
  await step();
  const [before, after, later] = agent.requests.slice(-3).map(({ prompt }) => repliesOf(prompt));
  expect(before?.every(({ native, stale }) => native && !stale)).toBe(true);
  expect(after?.every(({ stale }) => stale)).toBe(true);
  expect(later?.map(({ stale }) => stale === true).slice(-2)).toEqual([true, false]);
});

test("reasoning that is not bound to the prefix stays with whole steps, and in the size that a reduction reports", async () => {
  const agent = new TestAgent({ model: { rules: { keepsReasoning: true } } });
  const reply = { native: { signature: "s" }, usage: { reasoningTokens: 300 } };
  while (agent.entries("compacted").length === 0) await agent.step([shell("log")], reply);
  const [compacted] = agent.entries("compacted");
  const stale = repliesOf(agent.requests.at(-1)?.prompt).map(({ stale }) => stale === true);
  expect(stale).toEqual(stale.map((_, index) => index < compacted.toStep));
  expect(stale).toContain(false);

  const history = emptyHistory();
  const end = agent.journal.findIndex(({ entry }) => entry === compacted);
  for (const { entry } of agent.journal.slice(0, end + 1)) applyEntry(history, entry);
  expect(compacted.tokensAfter).toBe(sizeOf(history));
});

test("after each compaction, a mark stands where an earlier request had one, just before the change", async () => {
  const agent = new TestAgent({ model: { cache: "breakpoints" } });
  await agent.work(120);
  const breaks = [...agent.requests.entries()].filter(([, { reduced }]) => reduced);
  expect(breaks.length).toBeGreaterThan(2);
  for (const [index, { prompt }] of breaks) {
    const before = agent.requests[index - 1]?.prompt as Prompt;
    const old = unmarked(before);
    const firstChanged = unmarked(prompt).findIndex((message, place) => message !== old[place]);
    const lastIntact = prompt.messages.slice(0, firstChanged).findLastIndex(({ role }) => role !== "assistant");
    const lastCompacted = prompt.messages.findLastIndex(({ text }) => text.startsWith("[as it was then"));
    expect(marksOf(before)).toContain(lastIntact);
    expect(marksOf(prompt)).toEqual([0, lastIntact, lastCompacted, prompt.messages.length - 1]);
  }
});

test("the last request's end is marked again after a reply with many calls", async () => {
  const agent = new TestAgent();
  await agent.work(2);
  await agent.step(Array.from({ length: 30 }, () => shell("log", 30)));
  expect(marksOf(buildPrompt(agent.history))).toEqual([0, 2, 6, 37]);
});

test("a child extends its parent's request and marks its end, even past the limit and the cache's life", async () => {
  const parent = new TestAgent({ contextLimit: 12_000, model: { cacheTtlMs: 300_000 } });
  await parent.work(18);
  const request = await parent.request();
  const child = parent.fork("19");
  child.now += 600_000;
  child.tell("task", "Look at this. ".repeat(800));
  await child.work(1);
  const first = child.requests.at(-1);
  expect(first?.tokens).toBeGreaterThan(12_000);
  expect(unmarked(first?.prompt as Prompt).slice(0, -1)).toEqual(unmarked(request));
  expect(marksOf(first?.prompt as Prompt)).toContain(request.messages.length - 1);
  await child.work(1);
  expect(child.entries("compacted")).toHaveLength(1);
});

test("a follow-up on another model sends none of the first one's items, nor images that it cannot take", async () => {
  const agent = new TestAgent();
  const result = { text: "a.png", isError: false, images: [{ mediaType: "image/png", base64: "AAAA" }] };
  await agent.step([{ name: "file_read", args: { path: "a.png" }, result }], { native: { signature: "s" } });
  expect(JSON.stringify(await agent.fork().request())).toMatch(/signature.*AAAA/);
  const followUp = agent.fork(undefined, { model: { name: "other", takesImages: false } });
  expect(JSON.stringify(await followUp.request())).not.toMatch(/signature|AAAA/);
});
