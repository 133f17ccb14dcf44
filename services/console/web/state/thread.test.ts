import { expect, test } from "vitest";
import { saidIn, tipOf, turnsOf } from "./thread.ts";

/** Each is its id, then the id that it follows up, then "~" if it runs. */
const threadOf = (...tasks: string[]) =>
  turnsOf(
    tasks
      .map(([id, continuedTaskId, runs], at) => ({
        id,
        continuedTaskId,
        status: { state: runs ? "TASK_STATE_WORKING" : "TASK_STATE_COMPLETED" },
        createTime: new Date(at).toISOString(),
      }))
      .reverse(),
  );

test.each([
  ["a line", ["a", "ba", "cb"], "a", "c"],
  ["the newer of two follow-ups", ["a", "ba", "ca"], "a", "c"],
  ["the branch that is shown", ["a", "ba", "ca", "db", "ec"], "b", "d"],
  ["past a deleted turn", ["a", "cb", "dc"], "a", "d"],
  ["never past one that runs", ["a", "ca~", "db"], "c", "c"],
  ["with the first turn gone", ["ba"], "b", "b"],
])("the conversation goes on from its newest turn: %s", (_, tasks, shown, tip) => {
  expect(tipOf(threadOf(...tasks), shown)?.task.id).toBe(tip);
});

test("a question stands with its answer, and approvals and unasked questions are left out", () => {
  const ask = (id, kind = "INPUT_KIND_QUESTION") => ({ inputRequested: { request: { id, kind, text: `${id}?` } } });
  const settle = (inputRequestId, decision, text) => ({
    inputResolved: { inputRequestId, answer: { decision, text } },
  });
  const events = [
    ...[ask("a"), ask("b"), ask("open"), ask("run", "INPUT_KIND_APPROVAL"), ask("alone")],
    ...[settle("b", "DECISION_ANSWERED", "Yes"), settle("run", "DECISION_APPROVED"), settle("a", "DECISION_DENIED")],
    settle("alone", "DECISION_UNATTENDED"),
  ];
  const said = saidIn(events, false);
  expect(saidIn(events, true).slice(said.length)).toMatchObject([{ kind: "question", text: "open?" }]);
  expect(said.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    "question b?",
    "reply Yes",
    "question a?",
    "declined ",
  ]);
});
