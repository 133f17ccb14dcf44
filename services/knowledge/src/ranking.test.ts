import { expect, test } from "vitest";
import { fuse, planKeywords } from "./ranking.ts";

const leadingOf = (holders: Record<string, number>) => planKeywords(new Map(Object.entries(holders)), 5).leading;

test("the commonest terms lead a search only when the rarer ones could not fill it", () => {
  expect(leadingOf({ common: 60_000, rare: 40, usual: 3_000, absent: 0 })).toEqual(["rare", "usual"]);
  expect(leadingOf({ commoner: 70_000, common: 60_000, unique: 1 })).toEqual(["unique", "common"]);
});

test("a passage that both rankings hold goes before the best of either", () => {
  const ranking = (...ordinals: number[]) =>
    ordinals.map((ordinal) => ({ documentId: "d", ordinal, section: "", text: "", score: 100 }));
  expect(fuse([ranking(1, 2, 3), ranking(4, 3)]).map(({ ordinal }) => ordinal)).toEqual([3, 1, 4, 2]);
});
