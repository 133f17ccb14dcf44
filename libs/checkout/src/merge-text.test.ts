import * as fc from "fast-check";
import { expect, test } from "vitest";
import { hasConflictMarkers, mergeText } from "./merge-text.ts";

const SEEDED = { seed: 1, numRuns: 500 };
const line = fc.constantFrom("a\n", "b\n", "}\n", "\n", "c\r\n");
const text = fc.array(line, { maxLength: 12 }).map((all) => all.join(""));

test("a side that is unchanged, or the same as the other, gives the other", () => {
  const holds = fc.property(text, text, fc.constantFrom("", "no line end"), (base, start, end) => {
    const now = { text: start + end, isClean: true };
    expect([
      mergeText(base, base, now.text),
      mergeText(base, now.text, base),
      mergeText(base, now.text, now.text),
    ]).toEqual([now, now, now]);
  });
  fc.assert(holds, SEEDED);
});

test("changes in parts of their own both arrive, and merging again makes neither twice", () => {
  const holds = fc.property(text, text, text, text, (top, bottom, myTop, yourBottom) => {
    const middle = Array.from({ length: 30 }, (_, n) => `${n}\n`).join("");
    const [base, yours, both] = [top + middle + bottom, top + middle + yourBottom, myTop + middle + yourBottom];
    expect(mergeText(base, myTop + middle + bottom, yours)).toEqual({ text: both, isClean: true });
    const again = mergeText(base, both, yours);
    expect(again.isClean ? again.text : both).toBe(both);
  });
  fc.assert(holds, SEEDED);
});

test("no line that a side adds is lost, in a conflict or not", () => {
  const added = (word) =>
    fc.array(
      fc.oneof(
        line,
        fc.nat(99).map((n) => `${word}${n}\n`),
      ),
      { maxLength: 12 },
    );
  const holds = fc.property(text, added("mine"), added("yours"), (base, mine, yours) => {
    const merged = mergeText(base, mine.join(""), yours.join(""));
    for (const own of [...mine, ...yours].filter((one) => /\d/.test(one))) expect(merged.text).toContain(own);
    expect(hasConflictMarkers(merged.text)).toBe(!merged.isClean);
  });
  fc.assert(holds, SEEDED);
});

test("a file that one side rewrote at length still merges with an edit outside that part", () => {
  const rows = (word) => Array.from({ length: 5_000 }, (_, n) => `${word} ${n}\n`).join("");
  const merged = mergeText(`a\nb\n${rows("old")}`, `A\nb\n${rows("old")}`, `a\nb\n${rows("new")}`);
  expect(merged).toEqual({ text: `A\nb\n${rows("new")}`, isClean: true });
});
