import { expect, test } from "vitest";
import { Lanes } from "./lanes.ts";

function scene() {
  const [lanes, log] = [new Lanes(128), []];
  function enter(name) {
    const job = { caller: name.split("/"), start: () => log.push(name), interrupt: () => log.push(`stop ${name}`) };
    lanes.enter(job);
    return job;
  }
  return { lanes, enter, took: () => log.splice(0) };
}

test("a job that has outgrown its lane moves on, or waits to begin again among its like", () => {
  const { lanes, enter, took } = scene();
  const [a, b, c] = ["t/a", "t/b", "t/c"].map(enter);
  lanes.note(a, 100, 0);
  expect(took()).toEqual(["t/a"]);
  lanes.note(a, 300, 0);
  lanes.note(b, 300, 0);
  expect(took()).toEqual(["t/b", "stop t/b", "t/c"]);
  lanes.leave(c);
  expect(took()).toEqual([]);
  lanes.note(a, 3_000, 0);
  expect(took()).toEqual(["t/b"]);
});

test("a job makes no way for its own caller's next", () => {
  const { lanes, enter, took } = scene();
  const [first] = ["t/a", "t/a"].map(enter);
  lanes.note(first, 5_000, 0);
  expect(took()).toEqual(["t/a"]);
});

test("only one job at a time may be large", () => {
  const { lanes, enter, took } = scene();
  const [a, b] = ["t/a", "u/b"].map(enter);
  lanes.note(a, 10, 200);
  lanes.note(b, 10, 200);
  expect(took()).toEqual(["t/a", "u/b", "stop u/b"]);
  lanes.leave(a);
  expect(took()).toEqual(["u/b"]);
});

test("whoever has used least goes first: the tenant, and then its callers", () => {
  const { lanes, enter, took } = scene();
  const [first, , within, other] = ["t/a/1", "t/a/2", "t/b/3", "u/c/4"].map(enter);
  lanes.note(first, 100, 0);
  for (const job of [first, other, within]) lanes.leave(job);
  expect(took()).toEqual(["t/a/1", "u/c/4", "t/b/3", "t/a/2"]);
});

test("jobs that end before they are noted count against their caller", () => {
  const { lanes, enter, took } = scene();
  const [earlier, first] = ["u/a", "t/a"].map(enter);
  lanes.leave(earlier, 10);
  for (const name of ["t/b", "u/b"]) enter(name);
  lanes.leave(first, 20);
  expect(took()).toEqual(["u/a", "t/a", "u/b"]);
});
