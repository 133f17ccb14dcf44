// Cuts a document into passages, at the widest break that is near enough. No passage crosses a heading or a page.
import { type Block, linesOfTable, type Part, SOFT_HYPHEN, type Table } from "@cuebus/documents";
import type { Passage } from "@cuebus/memory";
import { headOf, normalized } from "@cuebus/system";

/** Bytes follow tokens across scripts better than characters do. This is within the reach of small embedding models. */
export const PASSAGE_BYTES = 1_000;
const MAX_HEADING_CHARS = 120;
/** So that a long value has room beside its column's name. */
const MAX_NAME_CHARS = 100;

/** In a saved log. Its letter would stick to the next word. */
const COLOUR_CODE = /\p{Cc}(?<![\t\n\r])\[[\d;]{0,20}m/gu;

/** Paragraphs, lines, sentences, words, characters. Each piece keeps the break that ends it. */
const BREAKS = [/(?<=\n\n)/, /(?<=\n)/, /(?<=[.!?] |[。！？；])/, /(?<=[ \t，、])/, /(?:)/u];

/** A heading and what follows up to the next one. Level 0 is what stands before any heading. */
interface Section {
  level: number;
  heading: string;
  blocks: Exclude<Block, { kind: "heading" }>[];
}

/** What is not cut. `lead` goes before it in a passage that does not have that lead yet. */
interface Piece {
  text: string;
  lead?: { text: string };
}

const sizeOf = (text: string): number => Buffer.byteLength(text);

export function* passagesOf(parts: Part[]): Generator<Passage> {
  for (const { place, blocks } of parts) {
    const page = place && place.kind !== "sheet" ? { page: place.number } : {};
    const sections = sectionsOf(blocks, place?.name);
    const above: Section[] = [];
    for (const [index, current] of sections.entries()) {
      while ((above.at(-1)?.level ?? -1) >= current.level) above.pop();
      above.push(current);
      const section = above.flatMap(({ heading }) => shorten(heading) || []).join(" > ");
      const isParent = (sections[index + 1]?.level ?? 0) > current.level;
      // A heading that would stand above no passage, or not whole, is text itself.
      const isLost = (!isParent && current.blocks.length === 0) || current.heading.length > MAX_HEADING_CHARS;
      if (isLost && current.level > 0) current.blocks.unshift({ kind: "text", text: current.heading });
      for (const text of pack(piecesOfBlocks(current.blocks))) yield { section, ...page, text };
    }
  }
}

function sectionsOf(blocks: Block[], name = ""): Section[] {
  const sections: Section[] = [{ level: 0, heading: name, blocks: [] }];
  for (const block of blocks) {
    if (block.kind === "heading") sections.push({ level: block.level, heading: block.text, blocks: [] });
    else sections.at(-1)?.blocks.push(block);
  }
  return sections;
}

export function shorten(heading: string): string {
  return headOf(cleanText(heading).replaceAll(SOFT_HYPHEN, "").replace(/\s+/g, " ").trim(), MAX_HEADING_CHARS);
}

/** The same text whichever system saved it, and with nothing that a database or a terminal would choke on. */
export function cleanText(text: string): string {
  return normalized(text.toWellFormed())
    .replace(COLOUR_CODE, "")
    .replace(/\r{0,2}\n|[\r\f\u0085\u2028\u2029]/g, "\n")
    .replace(/[[\p{Cc}\ufeff]--[\n\t]]/gv, "")
    .replaceAll("\u00a0", " ")
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n");
}

function* pack(pieces: Iterable<Piece>, room = PASSAGE_BYTES): Generator<string> {
  let [current, bytes] = ["", 0];
  let led: Piece["lead"];
  for (const { text, lead } of pieces) {
    let next = lead && lead !== led ? lead.text + text : text;
    if (bytes + sizeOf(next) > room) {
      if (current.trim()) yield current.trim();
      [current, bytes, next] = ["", 0, (lead?.text ?? "") + text];
    }
    current += next;
    bytes += sizeOf(next);
    led = lead;
  }
  if (current.trim()) yield current.trim();
}

function* piecesOfBlocks(blocks: Section["blocks"]): Generator<Piece> {
  for (const block of blocks) {
    if (block.kind === "table") yield* piecesOfTable(block);
    else yield* piecesOfText(cleanText(`${block.text}\n\n`).replace(/\n{3,}/g, "\n\n"));
  }
}

function* piecesOfText(text: string, room = PASSAGE_BYTES, depth = 0): Generator<Piece> {
  const at = BREAKS[depth];
  if (!at || sizeOf(text) <= room) yield { text };
  else for (const piece of text.split(at)) yield* piecesOfText(piece, room, depth + 1);
}

/** Each passage of a table begins with its column names. A row too wide for that has a name before each value. */
function* piecesOfTable(table: Table): Generator<Piece> {
  const [names = "", ...lines] = linesOfTable(table).map((line) => `${cleanText(line)}\n`);
  const lead = { text: names };
  const room = PASSAGE_BYTES - sizeOf(names);
  // Names that would be cut short, or stand above no value, are not lost.
  if (!lines.some((line) => sizeOf(line) <= room)) yield* piecesOfText(`${names}\n`);
  for (const [index, text] of lines.entries()) {
    if (sizeOf(text) <= room) yield { text, lead };
    else yield* piecesOfWideRow(table.columns, table.rows[index] ?? []);
  }
  yield { text: "\n" };
}

/** The row's first value leads each of its passages, since it most often says whose row it is. */
function* piecesOfWideRow(columns: string[], row: string[]): Generator<Piece> {
  let lead: Piece["lead"];
  for (const [at, cell] of row.entries()) {
    if (!cell) continue;
    const name = columns[at] ? `${headOf(cleanText(columns[at]), MAX_NAME_CHARS)}: ` : "";
    const value = cleanText(cell);
    const room = PASSAGE_BYTES - sizeOf(`${lead?.text ?? ""}${name}\n`);
    if (!lead && sizeOf(name + value) <= PASSAGE_BYTES / 4 && row.slice(at + 1).some(Boolean)) {
      lead = { text: `${name}${value}\n` };
      continue;
    }
    lead ??= { text: "" };
    for (const piece of pack(piecesOfText(value, room), room)) yield { text: `${name}${piece}\n`, lead };
  }
  yield { text: "\n" };
}
