import { expect, test } from "vitest";
import { SAME_SKILLS } from "./briefs.ts";
import { applyEntry } from "./fold.ts";
import { emptyHistory } from "./history.ts";
import { keepWords } from "./kept-words.ts";

const [second, third] = [`Second\n${SAME_SKILLS}`, `Third\n${SAME_SKILLS}`];

test.each([
  [["Old", "List", second, third], 4, ["List", third]],
  [["Old", "List", second, third], 3, ["List"]],
  [["List", second, "New list"], 3, ["New list"]],
  [["List", second, "New list"], 2, []],
])("of the briefs %j, a summary of %d keeps %j", (texts, covers, kept) => {
  const history = { ...emptyHistory(), setup: { model: { window: 200_000 } } };
  for (const text of texts) applyEntry(history, { type: "told", source: "brief", text });
  expect(keepWords(history, covers, "words.txt").words.map(({ text }) => text)).toEqual(kept);
});
