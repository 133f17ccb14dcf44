import { csvRows, shownValue } from "@cuebus/documents/csv-rows";
import { headOf } from "../../state/format.ts";

const MAX_ROWS = 200_000;
const MAX_COLUMNS = 500;

const MAX_CELL_CHARS = 2_000;
const PAGE = { rows: 500, cells: 5_000, chars: 200_000 };

const NUMBER = /^[-+−(]?\p{Sc}?\s?\d[\d.,' \u00a0\u202f]{0,40}(e[-+]?\d+)?\s?[%\p{Sc}]?\)?$/iu;

export interface Table {
  /** Lines of one cell above the header. */
  titles: string[];
  /** As long as the longest row. */
  columns: { name: string; isNumeric: boolean }[];
  rows: string[][];
  /** The row that each page starts with. */
  pages: number[];
  isCut: boolean;
}

const shown = (cell: string): string =>
  cell.length > MAX_CELL_CHARS ? `${headOf(cell, MAX_CELL_CHARS)}…` : shownValue(cell);

function pagesOf(rows: string[][], width: number): number[] {
  const size = Math.min(PAGE.rows, Math.floor(PAGE.cells / width));
  const starts = [0];
  let chars = 0;
  for (const [at, row] of rows.entries()) {
    if (at - (starts.at(-1) ?? 0) === size || chars > PAGE.chars) {
      starts.push(at);
      chars = 0;
    }
    for (const cell of row) chars += cell.length;
  }
  return starts;
}

/** Of CSV or TSV. Unless the text `isWhole`, its last row may be cut short, and is left out. */
export function parseTable(text: string, isWhole: boolean): Table {
  const lines = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const read = csvRows(lines, { to: MAX_ROWS + 2, skip_records_with_error: !isWhole });
  const isCut = !isWhole || read.length > MAX_ROWS + 1;
  const filled = (row: string[]): string[] => row.filter((cell) => cell.trim());
  const width = read.reduce((most, row) => Math.max(most, row.length), 0);
  // Only in a single column is an empty line a row.
  const all = read.slice(0, isCut ? -1 : undefined).filter((row) => width === 1 || row.length > 1 || row[0]?.trim());
  const first = all.slice(0, 10).findIndex((row) => filled(row).length > 1);
  const above = all.slice(0, Math.max(0, first));
  // One name over two columns is a header, as pandas writes an index and a column.
  const headerAt = above.length === 1 && above[0]?.length === width && width < 3 ? 0 : above.length;
  const [header = [], ...rows] = all.slice(headerAt).map((row) => row.slice(0, MAX_COLUMNS).map(shown));
  const sample = rows.slice(0, 200);
  const columns = Array.from({ length: Math.min(width, MAX_COLUMNS) }, (_, at) => {
    const cells = filled(sample.map((row) => row[at] ?? ""));
    const numbers = cells.filter((cell) => NUMBER.test(cell.trim()));
    return { name: header[at] ?? "", isNumeric: numbers.length > 0.8 * cells.length };
  });
  return {
    titles: all.slice(0, headerAt).flatMap(filled).map(shown),
    columns,
    rows,
    pages: pagesOf(rows, columns.length),
    isCut: isCut || width > MAX_COLUMNS,
  };
}
