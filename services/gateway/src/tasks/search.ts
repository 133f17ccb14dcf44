// What a person's words find. No I/O.
import { normalized } from "@cuebus/system";
import { type TaskSummary, titleOf } from "@cuebus/task";

/** A shorter one would be a word of a title far more often. */
const START_OF_ID = /^[0-9a-f][0-9a-f-]{3,}$/;
const ACCENTS = /[\p{M}&&\p{Diacritic}]/gv;
/** What Unicode does not take apart, and people type without. */
const PLAIN: Record<string, string> = { Æ: "AE", Œ: "OE", Ø: "O", Ł: "L", Đ: "D", "’": "'" };
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");

const foldedTitles = new WeakMap<object, string>();

/** It ends in capitals, where ß is SS and a sigma is the same at a word's end. */
export const fold = (text: string): string =>
  normalized(text.toLowerCase(), "NFKD")
    .replace(ACCENTS, "")
    .toUpperCase()
    .replace(NOT_PLAIN, (letter) => PLAIN[letter] ?? letter);

/** The text is cut as a title is, which bounds the work, and lets a task's whole text find it. */
export function finderOf(text: string): (id: string, task: Pick<TaskSummary, "title">) => boolean {
  const sought = titleOf(text).toLowerCase();
  if (sought === "") return () => true;
  const words = fold(sought).split(" ");
  const mayBeId = START_OF_ID.test(sought);
  return (id, task) => {
    if (mayBeId && id.startsWith(sought)) return true;
    const title = foldedTitles.get(task) ?? fold(task.title);
    foldedTitles.set(task, title);
    return words.every((word) => title.includes(word));
  };
}
