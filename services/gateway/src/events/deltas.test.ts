import { expect, test } from "vitest";
import { DeltaQueue } from "./deltas.ts";

const piece = (step, text, agent = "root") => ({ agent, step, kind: "text", text });
const call = ($case, step) => ({ agent: { id: "root" }, kind: { $case, value: { step } } });
const textsOf = (queue) => queue.take().map(({ content }) => content.value);

test("a piece that overtakes the start of its call waits for it, and one after its end is dropped", () => {
  const queue = new DeltaQueue();
  queue.add(piece(1, "early"));
  queue.add(piece(1, "another agent's", "child"));
  expect(textsOf(queue)).toEqual([]);
  queue.note(call("modelCallStarted", 1));
  expect(textsOf(queue)).toEqual(["early"]);
  queue.note(call("modelCallFinished", 1));
  queue.add(piece(1, "late"));
  queue.add(piece(2, "next"));
  expect(textsOf(queue)).toEqual([]);
  queue.note(call("modelCallStarted", 2));
  expect(textsOf(queue)).toEqual(["next"]);
});

test("a watcher that does not read is kept a bounded start of a reply, with no hole in it", () => {
  const queue = new DeltaQueue();
  queue.note(call("modelCallStarted", 1));
  for (let index = 0; index < 5_000; index++) queue.add(piece(1, String(index).padEnd(1_000)));
  const kept = textsOf(queue).map(Number);
  expect(kept.length).toBeLessThan(300);
  expect(kept).toEqual([...kept.keys()]);
  queue.add(piece(1, "after the hole"));
  expect(textsOf(queue)).toEqual([]);
  queue.note(call("modelCallStarted", 2));
  queue.add(piece(2, "whole again"));
  expect(textsOf(queue)).toEqual(["whole again"]);
});
