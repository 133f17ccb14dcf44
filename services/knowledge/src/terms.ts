// The terms of documents and queries: their words, and beside those the wholes that words are joined into.
import { SOFT_HYPHEN } from "@cuebus/documents";
import { queryTermsOf, TERMS_VERSION, termsOf } from "@cuebus/memory";

/** Its second part changes whenever this file's terms do, which makes every index read its documents again. */
export const INDEX_VERSION = `${TERMS_VERSION}.2`;

/** Such as `max_retries`, `INV-2024-07`, `v1.2.3`, `1,250`, and a word that a line's end has broken. */
const COMPOUND = /(?<![\p{L}\p{N}])[\p{L}\p{N}]{1,64}(?:(?:_+|-\n?|(?<=\d)[.,/](?=\d))[\p{L}\p{N}]{1,64}){1,12}/gu;
const BROKEN = new RegExp(String.raw`(?<![\p{L}\p{N}])[\p{L}\p{N}]+(?:${SOFT_HYPHEN}[\p{L}\p{N}]+)+`, "gu");
/** "1.5" is not "15". */
const MIN_COMPOUND_CHARS = 4;

/** As one word, so that an identifier ranks its own passage above those that only have its parts. */
function wholesOf(text: string): string[] {
  return (text.match(COMPOUND) ?? []).flatMap((compound) => {
    const word = compound.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
    const terms = word.length < MIN_COMPOUND_CHARS ? [] : termsOf(word);
    return terms.length === 1 ? terms : [];
  });
}

export function termsOfPassage(text: string): string[] {
  // The hyphen at a line's end may have been the word's own, and a page's style may part what its text joins.
  const halves = text.includes(SOFT_HYPHEN) ? (text.match(BROKEN) ?? []).join(" ").replaceAll(SOFT_HYPHEN, " ") : "";
  return [...termsOf(text), ...wholesOf(text), ...termsOf(halves)];
}

export function termsOfQuery(query: string): string[] {
  return [...new Set([...wholesOf(query), ...queryTermsOf(query)])];
}

/** The term for the whole of a query that is one identifier, such as `maxRetries` or `INV-2024-07`. */
export function identifierOf(query: string): string | undefined {
  if (!/^[!-~]+$/.test(query.trim())) return undefined;
  return termsOf(query.replace(/[\W_]/g, "").toLowerCase())[0];
}
