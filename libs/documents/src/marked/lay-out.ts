// A document as lines of text, with an index by which any page of them can be told where it stands.
import { type Block, type Content, oneLine, type Part, textOf } from "../blocks.ts";
import { FORMATS, type Format } from "../formats.ts";
import { LIMITS, pastLimit, Refusal } from "../refusal.ts";
import { UNREADABLE } from "./read.ts";
import { csvOf, linesOfGrid, rangeOf } from "./sheet.ts";

const TITLE_CHARS = 60;
const NAMES_CHARS = 2_000;

/** Lines count from 1. `services/sandbox/tools/doc2text` reads it. */
export interface Index {
  /** Its sections are pages, which have no names. */
  paged: boolean;
  /** Each page, slide or sheet, or else each heading. A `place` is short, and a `label` tells more. */
  sections: { line: number; place: string; label: string; level: number }[];
  /** What names the columns of the lines from `line` to `end`, with the line on which each of these stands itself. */
  tables: { line: number; end: number; names: [line: number, text: string][] }[];
  /** What a reader of any part should know. */
  notices: string[];
}

export interface Laid {
  index: Index;
  lines: string[];
}

const shorten = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;

export function layOut({ parts, format, notice }: Content & { format: Format }): Laid {
  const index: Index = { paged: format === "pdf", sections: [], tables: [], notices: notice ? [notice] : [] };
  const lines: string[] = [];
  let length = 0;
  /** Returns the number of the first. */
  function add(more: string[]): number {
    for (const line of more) {
      length += line.length;
      if (length > LIMITS.characters) throw pastLimit(LIMITS.characters, "characters");
      lines.push(line.replace(UNREADABLE, "□"));
    }
    return lines.length - more.length + 1;
  }
  function addTable(own: string[], headers = [{ from: 0, names: [0] }]): void {
    const first = add(own);
    for (const { from, names } of headers) {
      const texts = names.map((at): [number, string] => [first + at, shorten(own[at] ?? "", NAMES_CHARS)]);
      index.tables.push({ line: first + from, end: lines.length, names: texts });
    }
  }

  for (const part of parts) {
    const { place, grid, blocks } = part;
    if (lines.length > 0) add([""]);
    if (!place) add([`[the text of ${FORMATS[format].what}]`]);
    else {
      const label = labelOf(part, parts.length);
      const short = place.kind === "sheet" ? `sheet ${oneLine(place.name ?? "")}` : `${place.kind} ${place.number}`;
      const title =
        place.kind === "slide" && blocks[0]?.kind === "heading" ? `: ${shorten(blocks[0].text, TITLE_CHARS)}` : "";
      index.sections.push({ line: add([`[${label}]`]), place: short, label: label + title, level: 0 });
    }
    if (grid?.rows.length) {
      const { lines: rows, headers } = linesOfGrid(grid);
      addTable(rows, headers);
    }
    for (const [at, block] of blocks.entries()) {
      if (at > 0 || grid?.rows.length) add([""]);
      if (block.kind === "table") addTable(linesOf(block));
      else {
        const line = add(linesOf(block));
        if (place || block.kind !== "heading") continue;
        index.sections.push({ line, place: "", label: shorten(textOf([block]), TITLE_CHARS), level: block.level });
      }
    }
  }
  index.notices.push(...uncalculatedIn(parts));
  return { index, lines };
}

const linesOf = (block: Block): string[] => textOf([block]).split(/\r\n|[\r\n]/);

function labelOf({ place, grid, blocks }: Part, count: number): string {
  const isEmpty = blocks.length === 0 && !grid?.rows.length;
  const traits = [
    place?.name !== undefined && `"${oneLine(place.name)}"`,
    grid?.rows.length && rangeOf(grid),
    place?.isHidden && "hidden",
    isEmpty && (place?.kind === "page" ? "no text: blank, or a scan" : "empty"),
  ].filter(Boolean);
  return `${place?.kind} ${place?.number} of ${count}${traits.length > 0 ? `: ${traits.join(", ")}` : ""}`;
}

function uncalculatedIn(parts: Part[]): string[] {
  let count = 0;
  for (const { cells } of parts.flatMap(({ grid }) => grid?.rows ?? [])) {
    for (const { isUncalculated } of cells.values()) if (isUncalculated) count++;
  }
  return count > 0 ? [`The file holds no value for ${count} of its formulas.`] : [];
}

/** `wanted` is a sheet's name or number. Without it, the first sheet that is shown and has cells. */
export function layOutCsv({ parts, format }: Content & { format: Format }, wanted: string): Laid {
  const { what } = FORMATS[format];
  if (format !== "xlsx") throw new Refusal(`is ${what}, and only a workbook's sheet can be had as CSV.`);
  const nameOf = ({ place }: Part): string => place?.name ?? "";
  const listOf = (some: Part[]): string =>
    some.map((one) => `"${nameOf(one)}"${one.place?.isHidden ? " (hidden)" : ""}`).join(", ");
  const folded = (name: string): string => name.normalize().trim().toLowerCase();
  const filled = parts.filter(({ grid }) => grid?.rows.length);
  const part = wanted
    ? (parts.find((one) => nameOf(one) === wanted) ??
      parts.find((one) => folded(nameOf(one)) === folded(wanted)) ??
      parts.find(({ place }) => String(place?.number) === wanted))
    : (filled.find(({ place }) => !place?.isHidden) ?? filled[0] ?? parts[0]);
  if (!part) throw new Refusal(`has no sheet "${wanted}". It has ${listOf(parts)}.`);
  const others = wanted ? [] : filled.filter((one) => one !== part);
  const hidden = part.grid?.rows.filter(({ isHidden }) => isHidden).length;
  const notices = [
    ...(others.length > 0 ? [`This is the sheet "${nameOf(part)}". There is also ${listOf(others)}.`] : []),
    ...(hidden ? [`Hidden rows are included: ${hidden}.`] : []),
    ...uncalculatedIn([part]),
  ];
  return { index: { paged: false, sections: [], tables: [], notices }, lines: part.grid ? csvOf(part.grid) : [] };
}
