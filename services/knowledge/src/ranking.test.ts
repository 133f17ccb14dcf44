import { describe, expect, test } from "vitest";
import { fuse, planKeywords } from "./ranking.ts";
import { trustOf } from "./trust.ts";

const leadingOf = (holders: Record<string, number>) => planKeywords(new Map(Object.entries(holders)), 5).leading;

test("the commonest terms lead a search only when the rarer ones could not fill it", () => {
  expect(leadingOf({ common: 60_000, rare: 40, usual: 3_000, absent: 0 })).toEqual(["rare", "usual"]);
  expect(leadingOf({ commoner: 70_000, common: 60_000, unique: 1 })).toEqual(["unique", "common"]);
});

describe("fusion", () => {
  const ranking = (...scores: [ordinal: number, score: number][]) =>
    scores.map(([ordinal, score]) => ({ documentId: "d", ordinal, section: "", text: "", score }));
  const words = { matches: ranking([1, 14], [2, 13], [3, 12], [4, 11], [5, 10]), knownShare: 1 };
  const clear = ranking([6, 0.8], [5, 0.6], [7, 0.2]);
  const orderOf = (...given: Parameters<typeof fuse>) => fuse(...given).map(({ ordinal }) => ordinal);

  test("behind the first three by words, a clear lead by meaning counts, and a slight one does not", () => {
    expect(orderOf(words, clear, 1)).toEqual([1, 2, 3, 5, 4, 6, 7]);
    expect(orderOf(words, ranking([5, 0.22], [6, 0.21], [7, 0.2]), 1)).toEqual([1, 2, 3, 4, 5, 6, 7]);
  });

  test("vectors that are not trusted only fill the places that are left", () => {
    expect(orderOf(words, clear, 0)).toEqual([1, 2, 3, 4, 5, 6, 7]);
  });

  test("words count for less when the documents have few of the query's", () => {
    expect(orderOf({ ...words, knownShare: 0.1 }, clear, 1)).toEqual([1, 2, 3, 6, 5, 4, 7]);
  });
});

test("a model is not trusted if it takes nonsense for the query, or the query's twin for another text", () => {
  const trust = (...axes: number[]) =>
    trustOf(axes.map((axis) => Float32Array.from({ length: 4 }, (_, at) => Number(at === axis))));
  expect([trust(0, 1, 2, 0), trust(0, 0, 2, 0), trust(0, 1, 2, 3), trust(0, 0, 0, 0)]).toEqual([1, 0, 0, 0]);
});
