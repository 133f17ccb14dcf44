import { Submission } from "@cuebus/protocol";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decide } from "./decide.ts";
import { applyToView, emptyView } from "./view.ts";

const ROOT = { role: "executor", id: "root" };
const RESULT = { outcome: "value", text: "Done." };

function working() {
  const view = emptyView();
  const task = {
    view,
    now: 0,
    timers: [],
    /** What the agent was sent, as [request, outcome, time]. */
    answers: [],
    record: (actor, fields) => applyToView(view, { actor, at: task.now, sequence: view.sequence + 1, ...fields }),
    tell(body) {
      const { entries = [], send = [] } = decide({ ...view, now: task.now }, { id: `letter-${view.sequence}`, body });
      task.record("task", { step: { entries } });
      for (const letter of send) {
        if (letter.at !== undefined) task.timers.push(letter);
        if (letter.body.type === "external_answer")
          task.answers.push([letter.body.requestId, letter.body.answer.outcome, task.now]);
      }
      return entries.find(({ type }) => type === "refused")?.reason;
    },
    call(id, timeoutMs) {
      const request = { kind: "tool", id, timeoutMs, call: { id, name: "t", arguments: "{}" }, idempotencyKey: id };
      task.tell({ type: "external_request", from: ROOT, request });
    },
    answer: (requestId) => task.tell({ type: "external_answer", requestId, answer: RESULT }),
    pass(ms) {
      const end = task.now + ms;
      while (task.timers.sort((a, b) => a.at - b.at)[0]?.at <= end) {
        const { at, body } = task.timers.shift();
        task.now = at;
        task.tell(body);
      }
      task.now = end;
    },
  };
  const terms = { instructions: [], limits: {}, approve: "writes", allow: [], unattended: false, metadata: {} };
  const submission = Submission.parse({ ...terms, text: "A task", agent: "executor", workspace: {}, files: [] });
  for (const body of [{ type: "submit", submission }, { type: "admit" }, { type: "working" }]) task.tell(body);
  return task;
}

test("each request gets one answer: the first that comes, or the actor's own at its very deadline", () => {
  const number = fc.integer({ min: 1, max: 8 });
  const moves = fc.array(fc.tuple(fc.constantFrom("call", "answer", "pass"), number, number), { maxLength: 40 });
  const holds = (all) => {
    const task = working();
    const expected = new Map();
    for (const [move, n, ms] of all) {
      const id = `${n}`;
      const known = expected.get(id);
      if (move === "pass") task.pass(ms);
      else if (move === "call") {
        task.call(id, ms);
        if (!known) expected.set(id, [id, "expired", task.now + ms]);
      } else if (!known) expect(task.answer(id)).toBe("REQUEST_NOT_FOUND");
      else if (known[1] === "value") expect(task.answer(id)).toBe("REQUEST_ANSWERED");
      else if (known[2] <= task.now) expect(task.answer(id)).toBe("REQUEST_EXPIRED");
      else expected.set(id, [id, task.answer(id) ?? "value", task.now]);
    }
    task.pass(10);
    expect(task.answers.sort()).toEqual([...expected.values()].sort());
    expect(task.view.status.state).toBe("working");
  };
  fc.assert(fc.property(moves, holds), { seed: 1, numRuns: 100 });
});

test("calls in a row share a timer, and the task's end closes those that are open", () => {
  const task = working();
  for (const id of ["1", "2", "3"]) {
    task.call(id, 100);
    task.pass(1);
  }
  expect([task.timers.length, task.answer(undefined)]).toEqual([1, "SEVERAL_REQUESTS"]);
  task.tell({ type: "cancel" });
  task.pass(200);
  expect([task.answer("1"), task.answers, task.view.status.external.size]).toEqual(["TASK_FINISHED", [], 0]);
});

test("the time limit counts the wait for an answer, and not the time after it in a queue", () => {
  const task = working();
  task.record("root", { step: { end: "release" } });
  task.call("1", 100);
  task.pass(30);
  task.answer("1");
  task.pass(500);
  task.record("root", { claim: {} });
  expect(task.view.spending.workedMs).toBe(30);
});
