import { describe, expect, test } from "vitest";
import { fuse, planKeywords } from "./ranking.ts";

const leadingOf = (holders: Record<string, number>) => planKeywords(new Map(Object.entries(holders)), 5).leading;

test("the commonest terms lead a search only when the rarer ones could not fill it", () => {
  expect(leadingOf({ common: 60_000, rare: 40, usual: 3_000, absent: 0 })).toEqual(["rare", "usual"]);
  expect(leadingOf({ commoner: 70_000, common: 60_000, unique: 1 })).toEqual(["unique", "common"]);
});

describe("fusion", () => {
  const ranking = (...scores: [ordinal: number, score: number][]) =>
    scores.map(([ordinal, score]) => ({ documentId: "d", ordinal, section: "", text: "", score }));
  const words = { matches: ranking([1, 12], [2, 11], [3, 10]), knownShare: 1, isExact: false };
  const clear = ranking([4, 0.8], [2, 0.6], [5, 0.2]);
  const orderOf = (...given: Parameters<typeof fuse>) => fuse(...given).map(({ ordinal }) => ordinal);

  test("a clear lead by meaning counts, and a slight one does not", () => {
    expect(orderOf(words, clear, 1)).toEqual([2, 1, 3, 4, 5]);
    expect(orderOf(words, ranking([3, 0.22], [4, 0.21], [5, 0.2]), 1)).toEqual([1, 2, 3, 4, 5]);
  });

  test("an exact match stays first, and vectors that are not trusted only fill the places that are left", () => {
    expect(orderOf({ ...words, isExact: true }, clear, 1)).toEqual([1, 2, 3, 4, 5]);
    expect(orderOf(words, clear, 0)).toEqual([1, 2, 3, 4, 5]);
  });

  test("words count for less when the documents have few of the query's", () => {
    expect(orderOf({ ...words, knownShare: 0.1 }, clear, 1)).toEqual([4, 2, 1, 3, 5]);
  });
});
