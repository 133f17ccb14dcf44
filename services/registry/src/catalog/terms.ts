// The words of a need or of an operation, as a search compares them.
import { headOf } from "@cuebus/system";
import { stemmer } from "stemmer";
import { ACTIONS, SPELLINGS, SYNONYMS } from "./thesaurus.ts";

export type Action = keyof typeof ACTIONS;

/** These lie far above what real descriptions and queries have, and keep an index and a search in proportion. */
const MAX_TEXT_CHARS = 4_000;
const MAX_WORD_CHARS = 64;

const FILLERS = new Set(
  (
    "a about all am an and any are as at be been by can could did do does else for from had has have he her him his " +
    "how i if in into is it its need of off on or our out please s she should so some something still t that the " +
    "their them there these they this those to up us want was we were what when where whether which will with would you your"
  ).split(" "),
);

/** Splits camelCase too. Scripts that are written without spaces are taken character by character. */
export function wordsOf(text: string): string[] {
  const spaced = headOf(text, MAX_TEXT_CHARS)
    .replace(/<\/?[a-z][^<>]*>|https?:\/\/\S+/g, " ")
    .replace(/(\p{Ll})(?=\p{Lu})|([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])/gu, "$1 $2 ");
  return spaced.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

function plainStem(word: string): string {
  // The stemmer makes "ad" of these.
  return word === "adding" || word === "added" ? "add" : stemmer(headOf(word, MAX_WORD_CHARS));
}

const USUAL = new Map(
  SPELLINGS.flatMap(([usual = "", ...others]) =>
    others.map((other) => [plainStem(other), usual.split("_").map(plainStem).join("_")] as const),
  ),
);

export function stemOf(word: string): string {
  const stem = plainStem(word);
  return USUAL.get(stem) ?? stem;
}

const termOf = (entry: string): string => entry.split("_").map(stemOf).join("_");

const VERBS = Object.entries(ACTIONS).map(
  ([action, verbs]) => [action as Action, verbs.split(" ").map(termOf)] as const,
);
const ACTION_OF = new Map(VERBS.flatMap(([action, verbs]) => verbs.map((verb) => [verb, action] as const)));

const ALIKE = new Map<string, string[]>();
for (const terms of SYNONYMS.map((words) => words.map(termOf))) {
  for (const term of terms) ALIKE.set(term, [...(ALIKE.get(term) ?? []), ...terms.filter((other) => other !== term)]);
}

export const actionOf = (term = ""): Action | undefined => ACTION_OF.get(term);
export const synonymsOf = (term: string): string[] => ALIKE.get(term) ?? [];

/** Stems, without the words that say nothing. A phrase that the thesaurus has is one term, joined by `_`. */
export function termsOf(words: string[], stem = stemOf): string[] {
  const stems = words.map(stem);
  const terms: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const phrase = `${stems[at]}_${stems[at + 1]}`;
    if (ALIKE.has(phrase) || ACTION_OF.has(phrase)) {
      terms.push(phrase);
      at++;
    } else if (!FILLERS.has(words[at] ?? "")) terms.push(stems[at] ?? "");
  }
  return terms;
}
