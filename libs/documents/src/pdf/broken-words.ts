// Makes words whole that the end of a line, a column or a page has broken.
import { type Block, oneLine, SOFT_HYPHEN } from "../blocks.ts";

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}，。、]`;
/** These scripts are wrapped anywhere, so a line's end is no break between words. */
const WRAPPED = new RegExp(String.raw`(?<=${UNSPACED})\n(?=${UNSPACED})`, "gu");
const WORD = /[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)?/gu;
const BROKEN = /(?<![\p{L}\p{N}])([\p{L}\p{N}]+)[-\u2010\u00ad]\n\n?(?=([\p{L}\p{N}]+))/gu;
/** With a footer of up to two lines after it, or a header before it. */
const PAGE_END = /(?<=\p{L}[-\u2010\u00ad])(?=(?:\n+.{0,100}){0,2}$)(?!.)/gu;
const PAGE_START = /(?<=^(?:.{0,100}\n+){0,2})(?<!.)\p{Ll}\S*/u;
const EDGE_CHARS = 400;

export function joinBrokenWords(pages: Block[][]): Block[][] {
  for (const [index, page] of pages.entries()) carryOver(page.at(-1), pages[index + 1]?.[0]);
  const texts = pages.flat().map((block) => (block.kind === "table" ? block.rows.flat().join(" ") : block.text));
  const words = new Set(texts.flatMap((text) => text.toLowerCase().match(WORD) ?? []));

  /** The rest of the document tells how a word is spelled. */
  function join(whole: string, start: string, end: string): string {
    if (whole.includes(SOFT_HYPHEN) || words.has((start + end).toLowerCase())) return start + SOFT_HYPHEN;
    const isOneWord = /^\p{L}*\p{Ll} \p{Ll}+$|^\p{Lu}{2,} \p{Lu}{2,}$/u.test(`${start} ${end}`);
    return start + (isOneWord && !words.has(`${start}-${end}`.toLowerCase()) ? SOFT_HYPHEN : "-");
  }
  const mend = (text: string): string => text.replace(WRAPPED, "").replace(BROKEN, join);
  const mendRow = (cells: string[]): string[] => cells.map((cell) => oneLine(mend(cell)));
  return pages.map((blocks) =>
    blocks.map((block) =>
      block.kind === "table"
        ? { ...block, columns: mendRow(block.columns), rows: block.rows.map(mendRow) }
        : { ...block, text: mend(block.text) },
    ),
  );
}

/** Repeats the rest of a page's last word on that page. */
function carryOver(last: Block | undefined, first: Block | undefined): void {
  if (last?.kind !== "text" || first?.kind !== "text") return;
  const tail = last.text.slice(-EDGE_CHARS);
  const end = [...tail.matchAll(PAGE_END)].at(-1);
  const rest = PAGE_START.exec(first.text.slice(0, EDGE_CHARS))?.[0];
  // The line below may hold the rest itself.
  if (!end || !rest || /^\n(?:\p{L}|\n\p{Ll})/u.test(tail.slice(end.index))) return;
  const at = last.text.length - tail.length + end.index;
  last.text = `${last.text.slice(0, at)}\n${rest}${last.text.slice(at)}`;
}
