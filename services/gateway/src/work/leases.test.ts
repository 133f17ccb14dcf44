import type { QueuedWork } from "@cuebus/task";
import { expect, test } from "vitest";
import { isFree, isGivenUp, lapsed, offered, released, renewed, taken } from "./leases.ts";

const fresh = (at = 0): QueuedWork => ({
  agent: "a",
  task: "t",
  request: `r${at}`,
  at,
  deadline: 9,
  attempts: 0,
  losses: 0,
});
const take = (row: QueuedWork, id: string, copy = id): QueuedWork => taken(row, { id, copy }, "gateway") ?? row;
const lose = (row: QueuedWork): QueuedWork => lapsed(row, row) ?? row;

test("a lease that ran out is its copy's again, at no cost, only until another takes the work", () => {
  const lost = lose(take(fresh(), "first"));
  expect(renewed(lost, "first", "gateway")).toMatchObject({ attempts: 1, losses: 0, lease: { hasLapsed: false } });
  const retaken = take(lost, "second");
  expect(retaken).toMatchObject({ attempts: 2, losses: 1 });
  expect(renewed(retaken, "first", "gateway")).toBeUndefined();
  expect(released(retaken, "first")).toBeUndefined();
  expect(take(retaken, "third")).toBe(retaken);
});

test("a gateway cannot end a lease of which another has had word since it looked", () => {
  const seen = take(fresh(), "first");
  expect(lapsed(renewed(seen, "first", "other") ?? seen, seen)).toBeUndefined();
});

test("only silence counts towards giving up", () => {
  const ids = ["a", "b", "c"];
  const handedBack = ids.reduce((row, id) => released(take(row, id), id) ?? row, fresh());
  expect([isFree(handedBack), handedBack.attempts]).toEqual([true, 3]);
  const deadly = ids.reduce((row, id) => lose(take(row, id)), fresh());
  expect([isGivenUp(deadly), isFree(deadly), renewed(deadly, "c", "gateway")]).toEqual([true, false, undefined]);
});

test("the oldest comes first, a repeated request gets its own, and two last tries never share a copy", () => {
  const lastTry = (at: number): QueuedWork => ({ ...fresh(at), losses: 2 });
  const queue = [fresh(3), lastTry(2), take(lastTry(1), "held", "busy")].map((row) => ({ row }));
  const offer = (id: string, copy: string): number[] => offered(queue, { id, copy }).map(({ row }) => row.at);
  expect(offer("new", "idle")).toEqual([2, 3]);
  expect(offer("new", "busy")).toEqual([3]);
  expect(offer("held", "busy")).toEqual([1]);
});
