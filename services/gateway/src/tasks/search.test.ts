import { titleOf } from "@cuebus/task";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { finderOf } from "./search.ts";

const ID = "ace0b7d2c4e1f903";
const ZURICH = "Quarterly invoice reconciliation for Zürich";
const finds = (text: string, title: string): boolean => finderOf(text)(ID, { title });

test.each([
  ["invoice Zürich", ZURICH],
  ["  zurich\u3000QUARTER ", ZURICH],
  ["Zu\u0308rich", ZURICH],
  ["zürich", "Trains to Zurich"],
  [ID, ZURICH],
  ["ACE0b", ZURICH],
  ["lodz strasse", "Łódź, Große Straße"],
  ["istanbul kirmizi", "İstanbul kırmızı"],
  ["don't", "Don’t delete"],
  ["οδοσ", "ΟΔΌΣ"],
  ["pdf 請求", "ＰＤＦの請求書"],
  [`${ZURICH}\n\n`.repeat(50), titleOf(`${ZURICH}\n\n`.repeat(50))],
])("%j finds its task", (text, title) => expect(finds(text, title)).toBe(true));

test.each([
  ["invoice Bern", ZURICH],
  ["ace", ZURICH],
  ["b7d2c4e1", ZURICH],
  ["z.rich", ZURICH],
  ["किताब", "कुतुब"],
])("%j does not find %j", (text, title) => expect(finds(text, title)).toBe(false));

test("any piece of a title finds it, in either case and however it is composed", () => {
  const letter = fc.oneof(
    fc.constantFrom(..."ΣςσßẞİıǅΐᾳéÅﬁ 각\u0301\u0345"),
    fc.string({ unit: "grapheme", maxLength: 1 }),
  );
  const piece = fc.array(letter, { maxLength: 6 }).map((letters) => letters.join(""));
  const property = fc.property(piece, piece, piece, (before, text, after) =>
    [text, text.toLowerCase(), text.normalize("NFD")].every((typed) => finds(typed, titleOf(before + text + after))),
  );
  fc.assert(property, { seed: 1, numRuns: 1_000 });
});
