import { startTestBus } from "@cuebus/actors/testing";
import type { Memory, Utterance } from "@cuebus/memory";
import { type TaskSummary, taskIndex } from "@cuebus/task";
import { expect, test } from "vitest";
import { whileIdle } from "./give-way.ts";
import { reviewPrompt } from "./prompt.ts";
import { proposalsOf } from "./proposals.ts";

const said: Utterance[] = [
  { speaker: "person", text: "Don’t email me.\r\nI really do prefer   chat. 以后请用中文回答！" },
  { speaker: "agent", text: "You like spam." },
];
const known = (id: string, more: Partial<Memory> = {}): Memory => ({
  ...{ id, text: `Known ${id}.`, appliesWhen: "", user: "u", replaces: [], createdAt: 0, acceptedAt: 0 },
  ...more,
});
const propose = (memories: object[], memory: Memory[] = []) =>
  proposalsOf(JSON.stringify({ memories }), { task: "t", user: "u", said, known: memory, rejected: new Set() });

test.each([
  ["don't email me", true],
  ['"I really … prefer chat."', true],
  ["请用中文回答", true],
  ["prefer chat ... email me", false],
  ["You like spam", false],
  ["...", false],
  ["a", false],
  ["e … a", false],
  [null, false],
])("the quote %j is found: %s", (quote, quoteFound) => {
  expect(propose([{ text: "x", quote }])).toMatchObject([{ basis: { quoteFound } }]);
});

test("only a known memory of the same owner is replaced, with whatever that was to replace", () => {
  const memories = [
    known("own"),
    known("shared", { user: undefined }),
    known("pending", { replaces: ["own", "gone"] }),
  ];
  const changes = ["own", "shared", "invented", "pending"].map((replaces) => ({ text: replaces, replaces }));
  expect(propose(changes, memories)?.map(({ replaces }) => replaces)).toEqual([
    ["own"],
    [],
    [],
    ["pending", "own", "gone"],
  ]);
});

test("what is known, repeated or empty is not proposed, and a reply of another form is no list", () => {
  const texts = ["known A", "New.", "new", " "].map((text) => ({ text }));
  expect(propose(texts, [known("a")])).toMatchObject([{ text: "New." }]);
  expect(propose([{ quote: "no text" }])).toBeUndefined();
});

test("a conversation of any length fits a small window, with the start and the end of the task", () => {
  const long: Utterance[] = [
    { speaker: "person", text: `START ${"😀".repeat(500_000)} END` },
    ...Array.from({ length: 1_000 }, (_, at) => ({ speaker: "person" as const, text: `steer ${at}.` })),
  ];
  const memories = Array.from({ length: 2_000 }, (_, at) => known(String(at)));
  const text = reviewPrompt({ cacheKey: "t", said: long, known: memories, window: 8_192 }).messages[1]?.text ?? "";
  expect(text.length).toBeLessThan(8_192);
  expect(text).toMatch(/START (😀)+ \[…] (😀)+ END.*steer 999/);
});

test("work that shares a local model gives way to a task, and starts over when that has ended", async () => {
  const nats = await startTestBus();
  const row = { sequence: 1, title: "", agent: "executor" as const, metadata: {}, createdAt: 0, stateAt: 0, steps: 0 };
  const set = (state: TaskSummary["state"], task = "a".repeat(16)) =>
    taskIndex(nats.bus, "t").update(task, () => ({ ...row, usage: {}, state }));
  // One that a person stopped keeps nothing waiting.
  const stopped = "b".repeat(16);
  nats.bus.holds.decideBy(({ task }) => task === stopped);
  await set("working", stopped);
  const attempts: AbortSignal[] = [];
  const result = whileIdle(nats.bus, "t", new AbortController().signal, async (signal) => {
    if (attempts.push(signal) > 1) return "reviewed";
    return new Promise((_resolve, reject) => signal.addEventListener("abort", reject));
  });
  await expect.poll(() => attempts.length).toBe(1);
  await set("working");
  await expect.poll(() => attempts.map(({ aborted }) => aborted)).toEqual([true]);
  await set("completed");
  expect(await result).toBe("reviewed");
  await nats.stop();
});
