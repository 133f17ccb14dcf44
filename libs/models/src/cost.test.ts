import { expect, it } from "vitest";
import { costOf } from "./cost.ts";

const usage = { inputTokens: 1_000_000, outputTokens: 1_000_000 };
const flat = { input: 2, output: 10 };

it.each([
  ["no prices", usage, undefined, undefined],
  ["no counts", {}, flat, undefined],
  ["an unknown cache count that matters", usage, { ...flat, cacheRead: 0.5 }, undefined],
  ["an unknown cache count that does not", usage, flat, 12],
  ["a cache read", { ...usage, cacheReadTokens: 500_000 }, { ...flat, cacheRead: 0.5 }, 11.25],
  ["a free model", {}, { input: 0, output: 0 }, 0],
  ["a prompt at a tier's edge", usage, { ...flat, tiers: [{ above: 1_000_000, input: 4, output: 15 }] }, 12],
  ["a prompt past it", usage, { ...flat, tiers: [{ above: 999_999, input: 4, output: 15 }] }, 19],
])("prices %s", (_case, usage, prices, cost) => {
  expect(costOf(usage, prices)).toBe(cost);
});
