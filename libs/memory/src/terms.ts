// Text as search terms. Both indexes and the choice of memories use these, so they agree on what matches.
import { headOf, normalized } from "@cuebus/system";
import { LRUCache } from "lru-cache";
import { stemmer } from "stemmer";

/** Changes whenever `termsOf` does, which makes every index read its documents again. */
export const TERMS_VERSION = 1;

/** A longer run is a hash or an encoded file, whose start identifies it well enough. */
const MAX_WORD_CHARS = 64;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}`;
const RUN = new RegExp(String.raw`([${UNSPACED}]+)|[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]+((?<=\b\p{L})(?:#|\+\+))?`, "gv");
const CAMEL_HUMP = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const ACCENTS = /[\u0300-\u036f]/g;
/** Soft hyphens and the like, which web pages and PDFs put inside words. */
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

/** Stemming is most of the work of indexing, and words recur. */
const wordTerms = new LRUCache<string, string[]>({
  max: 20_000,
  memoMethod(word) {
    const humps = word.split(CAMEL_HUMP);
    return (humps.length > 1 ? [word, ...humps] : humps).map(stem);
  },
});

const QUESTION_WORDS = new Set(
  termsOf(
    "a an and are as at be by can do does for from how i if in is it its me my of on or our s so t that the their " +
      "there this to was we what when where which who why will with you your 的 了 吗 呢 是",
  ),
);

/** In order, with repeats. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const [run, unspaced, sign] of normalized(text, "NFKC").replace(INVISIBLE, "").matchAll(RUN)) {
    if (unspaced) {
      // Characters and their pairs find any word with no dictionary, new names included.
      let previous = "";
      for (const character of unspaced) {
        terms.push(character);
        if (previous) terms.push(previous + character);
        previous = character;
      }
    } else if (sign) {
      // C# and C++ are other things than C, and an index takes only letters and digits.
      terms.push(stem(run.slice(0, 1)) + (sign === "#" ? "sharp" : "plusplus"));
    } else {
      terms.push(...wordTerms.memo(headOf(run, MAX_WORD_CHARS)));
    }
  }
  return terms.filter(Boolean);
}

/** Each once, and without the words that any question has, unless it has no others. */
export function queryTermsOf(query: string): string[] {
  const terms = [...new Set(termsOf(query))];
  const telling = terms.filter((term) => !QUESTION_WORDS.has(term));
  return telling.length > 0 ? telling : terms;
}

/** How much a match says, if `holders` of `total` texts have the term: BM25's inverse document frequency. */
export function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

function stem(word: string): string {
  const plain = word.toLowerCase().normalize("NFD").replace(ACCENTS, "");
  return /^[a-z]+$/.test(plain) ? stemmer(plain) : plain;
}
