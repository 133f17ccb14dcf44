import { type Content, oneLine } from "./blocks.ts";
import { csvRows, shownValue } from "./csv-rows.ts";
import { checkCells, tablesOf } from "./tables.ts";

export function readCsv(text: string): Content {
  const records = csvRows(text);
  checkCells(records.reduce((sum, record) => sum + record.length, 0));
  const shown = (cell: string): string => shownValue(oneLine(cell));
  return { parts: [{ blocks: tablesOf(records.map((record) => ({ cells: record.map(shown) }))) }] };
}
