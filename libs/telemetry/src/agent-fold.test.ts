import { expect, test } from "vitest";
import { foldAgent } from "./agent-fold.ts";

const started = { type: "started", agent: "root", role: "executor", depth: 0, allowed: ["shell"] };
const finished = { type: "finished", outcome: { state: "completed", text: "" } };
const compacted = {
  ...{ type: "compacted", trigger: "economy", forms: [], fromStep: 1, toStep: 1 },
  ...{ location: "", tokensBefore: 9, tokensAfter: 3 },
};
const step = (shared: number, added: number, frame = "a") => [
  { type: "asking", step: 1, model: "m" },
  {
    ...{ type: "replied", step: 1, text: "", calls: [], finish: "stop", usage: {}, askedAt: 0 },
    trace: { frame, shared, added: Array(added).fill("hash") },
  },
];

function factsOf(...entries: unknown[]) {
  const fold = foldAgent({ provider: "chat", name: "m" }, false);
  return [started, ...entries].flat().flatMap((entry, at) => fold(entry, { at, sequence: at, index: 0 }));
}

test.each([
  ["extends the last", [step(3, 2)], false],
  ["changes a message", [step(2, 3)], true],
  ["changes the functions", [step(3, 2, "b")], true],
  ["follows a compaction", [compacted, step(1, 3)], false],
  ["changes a message a step after a compaction", [compacted, step(1, 3), step(1, 5)], true],
])("a request that %s is an unplanned break: %#", (_, entries, unplannedBreak) => {
  const calls = factsOf(step(0, 3), ...entries).filter(({ kind }) => kind === "model_call");
  expect(calls.at(-1)).toMatchObject({ unplannedBreak });
});

test("a root agent that is steered as it finishes has two runs", () => {
  expect(factsOf(finished, { type: "told", source: "steer", text: "" }, finished)).toMatchObject([
    { kind: "agent", agent: { round: 0 }, start: 0, end: 1 },
    { kind: "agent", agent: { round: 1 }, start: 2, end: 3 },
  ]);
});

test("an entry of a later version is passed over", () => {
  expect(factsOf({ type: "dreamed" }, finished)).toMatchObject([{ kind: "agent" }]);
});
