// The parser's text has faults that only a page's glyphs show. Listing those costs more, so it is done on demand.
import { AnnotationMode, normalizeUnicode, OPS, type PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { type Item, RIGHT_TO_LEFT } from "./fragments.ts";

/** The text of each, in the order of drawing. */
export type Glyphs = () => Promise<string[]>;

const BACKWARDS = new RegExp(RIGHT_TO_LEFT, "gv");
/** Three letters or more, each alone or in a ligature. */
const SPACED_OUT = /(?<!\S)\p{L}(?: (?:f[fil]|[\p{L}\p{P}])){2,}(?!\S)/gu;

export function glyphsOf(page: PDFPageProxy): Glyphs {
  let listed: Promise<string[]> | undefined;
  async function list(): Promise<string[]> {
    const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
    const shown: { unicode?: string }[] = argsArray.flatMap((args, at) =>
      fnArray[at] === OPS.showText ? args[0] : [],
    );
    return shown.map((glyph) => normalizeUnicode(glyph?.unicode ?? ""));
  }
  return () => (listed ??= list());
}

/** Arabic and Hebrew are drawn backwards. In turning them round, the parser also turns each ligature's letters. */
export async function restoreLigatures(items: Item[], glyphs: Glyphs): Promise<void> {
  const lettersOf = (text: string): string[] => text.match(BACKWARDS) ?? [];
  const turned = items.filter(({ str }) => RIGHT_TO_LEFT.test(str));
  if (turned.length === 0) return;
  const letters = (await glyphs()).map(lettersOf);
  const [drawn, meant] = [letters.flat().join(""), letters.flatMap((own) => own.toReversed())];
  let next = 0;
  for (const item of turned) {
    const own = lettersOf(item.str).reverse().join("");
    const at = drawn.indexOf(own, next);
    if (at < 0) continue;
    next = at + own.length;
    let place = next;
    item.str = item.str.replace(BACKWARDS, (letter) => meant[--place] ?? letter);
  }
}

/** The parser takes the gaps of a heading that is spaced out for spaces. Only those that are drawn count. */
export async function closeUpLetters(items: Item[], glyphs: Glyphs): Promise<void> {
  const spaced = items.filter(({ str }) => str.search(SPACED_OUT) >= 0);
  if (spaced.length === 0) return;
  const pieces: string[] = (await glyphs()).join("").match(/\S\s*/g) ?? [];
  const drawn = pieces.map((piece) => piece[0]).join("");
  for (const item of spaced) {
    item.str = item.str.replace(SPACED_OUT, (whole) => {
      const letters = whole.replaceAll(" ", "");
      const at = drawn.indexOf(letters);
      if (at < 0) return whole;
      const own = pieces.slice(at, at + letters.length);
      return own.join("").trim();
    });
  }
}
