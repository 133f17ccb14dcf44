// A workbook as tables, each with the names of its columns.
import { type Block, type Content, oneLine, type Part, paragraph } from "../blocks.ts";
import { checkCells, type Row, tablesOf } from "../tables.ts";
import { readGrids } from "./grids.ts";
import { shownNumber } from "./number-formats.ts";
import type { Main } from "./package.ts";
import { placeOf } from "./references.ts";
import { type Book, lacksValue, openBook, readSheet, textIn } from "./workbook.ts";
import { child, type Element } from "./xml.ts";

/** By number, from 0. Only what is filled is there. */
type Grid = Map<number, { cells: Map<number, string>; isMarked: boolean }>;

export async function readXlsx(main: Main): Promise<Content> {
  const book = await openBook(main);
  if (main.withMarks) return readGrids(book, main.root);
  const counts = { uncalculated: 0 };
  const parts: Part[] = [];
  for (const { place, path } of book.sheets)
    parts.push({ place, blocks: path ? await readTables(book, path, counts) : [] });
  const notice = `The file holds no value for ${counts.uncalculated} of its formulas. Open it in a spreadsheet, and save it again.`;
  return { parts, notice: counts.uncalculated > 0 ? notice : undefined };
}

async function readTables(book: Book, path: string, counts: { uncalculated: number }): Promise<Block[]> {
  const grid: Grid = new Map();
  const { drawings, comments, margins, merges } = await readSheet(book, path, (number, row) => {
    const cells = new Map<number, string>();
    let isMarked = true;
    for (const [column, cell] of row) {
      if (lacksValue(cell)) counts.uncalculated++;
      const text = oneLine(shownIn(cell, book));
      if (!text) continue;
      cells.set(column, text);
      isMarked &&= book.styles[Number(cell.attributes.s)]?.isBold ?? false;
    }
    if (cells.size > 0) grid.set(number, { cells, isMarked });
  });
  const remarks = [...comments.map(({ reference, text }) => `Comment on ${reference}: ${text}`), ...margins];
  return [...tablesOf(rowsOf(grid, merges)), ...drawings, ...paragraph(remarks.join("\n"))];
}

function shownIn(cell: Element, book: Book): string {
  if (lacksValue(cell)) return `=${child(cell, "f")?.text}`;
  const pattern = book.styles[Number(cell.attributes.s ?? 0)]?.pattern;
  return textIn(cell, book) ?? shownNumber(child(cell, "v")?.text ?? "", pattern, book.countsFrom1904);
}

/** Only rows and columns that hold something are laid out, so a stray cell far away costs nothing. */
function rowsOf(grid: Grid, merges: string[]): Row[] {
  const ascending = (numbers: Iterable<number>): number[] => [...numbers].sort((one, other) => one - other);
  const numbers = ascending(grid.keys());
  const columns = ascending(new Set(grid.values().flatMap(({ cells }) => cells.keys())));
  let count = numbers.length * columns.length;
  checkCells(count);
  const places = new Map(numbers.map((number, index) => [number, index]));
  for (const merge of merges) {
    const [from = placeOf(""), to = from] = merge.split(":").map(placeOf);
    const text = grid.get(from.row)?.cells.get(from.column);
    if (!text) continue;
    const covered = columns.filter((column) => column >= from.column && column <= to.column);
    for (let at = places.get(from.row) ?? 0; (numbers[at] ?? Number.POSITIVE_INFINITY) <= to.row; at++) {
      count += covered.length;
      checkCells(count);
      for (const column of covered) grid.get(numbers[at] ?? -1)?.cells.set(column, text);
    }
  }
  return numbers.flatMap((number, index) => {
    const { cells, isMarked } = grid.get(number) ?? {};
    const row = { cells: columns.map((column) => cells?.get(column) ?? ""), isMarked };
    return numbers[index - 1] === number - 1 ? [row] : [{ cells: [] }, row];
  });
}
