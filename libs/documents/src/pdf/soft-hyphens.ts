// Typesetting programs break a word with a soft hyphen, which the parser's text leaves out. Only its glyphs show it.
import { SOFT_HYPHEN } from "../blocks.ts";
import type { Fragment } from "./fragments.ts";
import type { Glyphs } from "./glyphs.ts";

/** A document that has none on this many pages has none. */
const PAGES_TRIED = 8;
const CONTEXT_CHARS = 8;

const squeezed = (text: string): string => text.normalize("NFKC").replace(/\s/g, "");

/** For one document. The function puts the hyphens back at the ends of a page's fragments. */
export function softHyphenRestorer(): (glyphs: Glyphs, fragments: Fragment[]) => Promise<void> {
  let triesLeft = PAGES_TRIED;
  return async (glyphs, fragments) => {
    const open = fragments.filter(({ text }) => /\p{Ll}$/u.test(text.slice(-1)));
    if (triesLeft === 0 || open.length === 0) return;
    const before = squeezed((await glyphs()).join(""))
      .split(SOFT_HYPHEN)
      .slice(0, -1);
    triesLeft = before.length > 0 ? Number.POSITIVE_INFINITY : triesLeft - 1;
    const ends = new Set(before.map((text) => text.slice(-CONTEXT_CHARS)));
    for (const fragment of open)
      if (ends.has(squeezed(fragment.text).slice(-CONTEXT_CHARS))) fragment.text += SOFT_HYPHEN;
  };
}
