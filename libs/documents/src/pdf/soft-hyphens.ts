// Typesetting programs break a word with a soft hyphen, which the parser's text leaves out. Only its glyphs show it.
import { AnnotationMode, OPS, type PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { SOFT_HYPHEN } from "../blocks.ts";
import type { Fragment } from "./fragments.ts";

/** Listing a page's glyphs costs more than its text does. A document that has none on this many pages has none. */
const PAGES_TRIED = 8;
const CONTEXT_CHARS = 8;

const squeezed = (text: string): string => text.normalize("NFKC").replace(/\s/g, "");

/** For one document. The function puts the hyphens back at the ends of a page's fragments. */
export function softHyphenRestorer(): (page: PDFPageProxy, fragments: Fragment[]) => Promise<void> {
  let triesLeft = PAGES_TRIED;
  return async (page, fragments) => {
    const open = fragments.filter(({ text }) => /\p{Ll}$/u.test(text.slice(-1)));
    if (triesLeft === 0 || open.length === 0) return;
    const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
    const glyphs: { unicode?: string }[] = argsArray.flatMap((args, at) =>
      fnArray[at] === OPS.showText ? args[0] : [],
    );
    const before = squeezed(glyphs.map((glyph) => glyph?.unicode ?? "").join(""))
      .split(SOFT_HYPHEN)
      .slice(0, -1);
    triesLeft = before.length > 0 ? Number.POSITIVE_INFINITY : triesLeft - 1;
    const ends = new Set(before.map((text) => text.slice(-CONTEXT_CHARS)));
    for (const fragment of open)
      if (ends.has(squeezed(fragment.text).slice(-CONTEXT_CHARS))) fragment.text += SOFT_HYPHEN;
  };
}
