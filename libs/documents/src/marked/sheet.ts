// A sheet as lines for a reader, and as CSV for a program.
import { type Grid, type GridCell, oneLine } from "../blocks.ts";
import { lettersOf } from "../office/references.ts";
import { checkCells, headersOf } from "../tables.ts";

/** Past this many empty cells a reader loses count, so the next is named. */
const MAX_GAP = 2;

export interface Lines {
  lines: string[];
  /** Where a page that begins among the lines finds the names of its columns. Indices of `lines`, in order. */
  headers: { from: number; names: number[] }[];
}

export function rangeOf({ rows, columns }: Grid): string {
  const corner = (at: number): string => `${lettersOf(columns.at(at)?.number ?? 0)}${(rows.at(at)?.number ?? 0) + 1}`;
  return `${corner(0)}:${corner(-1)}`;
}

/** The letters of the columns, and then each row that holds something, after its number. */
export function linesOfGrid({ rows, columns }: Grid): Lines {
  checkCells(rows.length * columns.length);
  const hidden = (isHidden: boolean): string => (isHidden ? " (hidden)" : "");
  const letters = ["row", ...columns.map(({ number, isHidden }) => lettersOf(number) + hidden(isHidden))];
  const lines = rows.map(({ number, cells, isHidden }) => {
    const texts = [`${number + 1}${hidden(isHidden)}`];
    let gap = 0;
    for (const column of columns) {
      const cell = cells.get(column.number);
      if (cell && gap > MAX_GAP) texts.push(`${lettersOf(column.number)}${number + 1}: ${textOfCell(cell)}`);
      else if (cell) texts.push(...Array<string>(gap).fill(""), textOfCell(cell));
      gap = cell ? 0 : gap + 1;
    }
    return texts.join(" | ");
  });
  const plain = rows.flatMap(({ number, cells, isBold }, at) => {
    const shown = columns.map((column) => cells.get(column.number)?.shown ?? "");
    const row = { cells: shown.slice(0, shown.findLastIndex(Boolean) + 1), isMarked: isBold, line: at + 1 };
    return rows[at - 1]?.number === number - 1 ? [row] : [{ cells: [], line: 0 }, row];
  });
  const named = headersOf(plain).flatMap((header) => {
    const names = header.map(({ line }) => line);
    return names[0] ? { from: names[0], names: [0, ...names] } : [];
  });
  return { lines: [letters.join(" | "), ...lines], headers: [{ from: 0, names: [0] }, ...named] };
}

function textOfCell({ shown, exact, isRounded, formula, isUncalculated, remarks = [] }: GridCell): string {
  const notes = [
    ...(isRounded ? [`exactly ${exact}`] : []),
    ...(formula ? [oneLine(formula)] : []),
    ...(isUncalculated ? ["not calculated"] : []),
    ...remarks,
  ];
  return (notes.length > 0 ? `${shown} {${notes.join("; ")}}`.trim() : shown).replaceAll("|", "\\|");
}

/** Record N is row N, and its first field is column A. An empty row is an empty line, which most readers skip. */
export function csvOf({ rows, columns }: Grid): string[] {
  const width = (columns.at(-1)?.number ?? -1) + 1;
  checkCells(rows.length * width);
  const records = Array<string>((rows.at(-1)?.number ?? -1) + 1).fill("");
  for (const { number, cells } of rows) {
    const fields = Array<string>(width).fill("");
    for (const [column, { exact, formula = "", isUncalculated }] of cells) {
      const text = isUncalculated ? formula : exact;
      fields[column] = /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
    }
    records[number] = fields.join(",");
  }
  return records;
}
