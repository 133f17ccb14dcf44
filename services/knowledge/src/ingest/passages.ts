// Cuts a document's sections into passages, at the widest break that is near enough.
import type { Passage } from "@cuebus/memory";
import { headOf, normalized } from "@cuebus/system";

/** Bytes follow tokens across scripts better than characters do. This is within the reach of small embedding models. */
export const PASSAGE_BYTES = 1_000;
const MAX_HEADING_CHARS = 120;

/** Paragraphs, lines, sentences, words, characters. Each piece keeps the break that ends it. */
const BREAKS = [/(?<=\n\n)/, /(?<=\n)/, /(?<=[.!?] |[。！？；])/, /(?<=[ \t，、])/, /(?:)/u];

/** A heading and the text up to the next one. Level 0 is the text before any heading. */
export interface Section {
  level: number;
  heading: string;
  text: string;
}

export function passagesOfSections(sections: Section[]): Passage[] {
  const above: Section[] = [];
  return sections.flatMap((current, index) => {
    while ((above.at(-1)?.level ?? -1) >= current.level) above.pop();
    above.push(current);
    const section = above.flatMap(({ heading }) => shorten(heading) || []).join(" > ");
    const isParent = (sections[index + 1]?.level ?? 0) > current.level;
    // A heading that would stand above no passage, or not whole, is text itself.
    const isLost = (!isParent && !current.text.trim()) || current.heading.length > MAX_HEADING_CHARS;
    return cutText(isLost ? `${current.heading}\n\n${current.text}` : current.text).map((text) => ({ section, text }));
  });
}

export function shorten(heading: string): string {
  return headOf(cleanText(heading).replace(/\s+/g, " ").trim(), MAX_HEADING_CHARS);
}

export function cutText(text: string): string[] {
  const passages: string[] = [];
  let current = "";
  let bytes = 0;
  for (const piece of piecesOf(cleanText(text).replace(/\n{3,}/g, "\n\n"), 0)) {
    const size = Buffer.byteLength(piece);
    if (bytes + size > PASSAGE_BYTES) {
      passages.push(current);
      [current, bytes] = ["", 0];
    }
    current += piece;
    bytes += size;
  }
  return [...passages, current].map((passage) => passage.trim()).filter(Boolean);
}

/** The same text whichever system saved it, and with nothing that a database or a terminal would choke on. */
export function cleanText(text: string): string {
  return normalized(text.toWellFormed())
    .replace(/\r{0,2}\n|[\r\f\u0085\u2028\u2029]/g, "\n")
    .replace(/[[\p{Cc}\ufeff]--[\n\t]]/gv, "")
    .replaceAll("\u00a0", " ")
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n");
}

function* piecesOf(text: string, depth: number): Generator<string> {
  const at = BREAKS[depth];
  if (!at || Buffer.byteLength(text) <= PASSAGE_BYTES) yield text;
  else for (const piece of text.split(at)) yield* piecesOf(piece, depth + 1);
}
