import { expect, test } from "vitest";
import { RateLimiter } from "./rate-limiter.ts";

test("a minute's worth may come at once, and then the wait that is named is enough", () => {
  const limiter = new RateLimiter();
  expect([0, 0, 0, 0].map((now) => limiter.take("a", 3, now))).toEqual([0, 0, 0, 20_000]);
  expect(limiter.take("b", 3, 0)).toBe(0);
  expect(limiter.take("a", 3, 15_000)).toBe(5_000);
  expect(limiter.take("a", 3, 20_000)).toBe(0);
});

test("neither a long pause nor an earlier, higher limit saves up more than a minute's worth", () => {
  const limiter = new RateLimiter();
  limiter.take("a", 1_000, 0);
  expect([1, 1, 1].map(() => limiter.take("a", 2, 3_600_000))).toEqual([0, 0, 30_000]);
});
