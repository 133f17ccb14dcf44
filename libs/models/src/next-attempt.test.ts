import { expect, it } from "vitest";
import { nextAttempt } from "./next-attempt.ts";

/** The waits before a task gives up, with the longest jitter, out of at most 2,000. */
function waitsOf(error, hasEverReplied) {
  const waits = [];
  for (let failures = 1; failures <= 2000; failures++) {
    const next = nextAttempt(error, { failures, hasEverReplied, random: 1 });
    if (next.action !== "retry") return { waits, end: next.action };
    waits.push(next.delayMs);
  }
  return { waits, end: "never" };
}

it.each([
  ["rate_limit", "never", "never"],
  ["outage", "fail", "never"],
  ["unreachable", "fail", "never"],
  ["auth", "fail", "pause"],
  ["quota", "pause", "pause"],
  ["rejected", "fail", "pause"],
  ["malformed_reply", "fail", "pause"],
])("ends a %s with %s before a first reply, and %s after", (kind, before, after) => {
  expect([waitsOf({ kind }, false).end, waitsOf({ kind }, true).end]).toEqual([before, after]);
});

it("soon gives up on what looks like a wrong setting", () => {
  expect(waitsOf({ kind: "unreachable" }, false).waits).toEqual([200, 400, 800]);
  expect(waitsOf({ kind: "unreachable", timedOut: true }, false).waits).toEqual([]);
  expect(waitsOf({ kind: "outage" }, false).waits.reduce((sum, wait) => sum + wait)).toBe(51_000);
  expect(waitsOf({ kind: "outage", retryAfterMs: 3_600_000 }, false)).toEqual({ waits: [], end: "fail" });
});

it("caps and jitters its waits, and never comes back before Retry-After", () => {
  expect(Math.max(...waitsOf({ kind: "outage" }, true).waits)).toBe(60_000);
  const delays = (error) =>
    [0, 1].map((random) => nextAttempt(error, { failures: 1, hasEverReplied: true, random }).delayMs);
  expect(delays({ kind: "outage" })).toEqual([100, 200]);
  expect(delays({ kind: "rate_limit", retryAfterMs: 600_000 })).toEqual([600_000, 605_000]);
});
