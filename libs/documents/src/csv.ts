import { CsvError, type Options, parse } from "csv-parse/sync";
import { type Content, oneLine } from "./blocks.ts";
import { Refusal } from "./refusal.ts";
import { checkCells, tablesOf } from "./tables.ts";

/** In a tie the first wins: commas are the likeliest to stand inside values. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_CHARS = 64 * 1024;
/** Excel's way to name the delimiter. */
const HINT = /^"?sep=(.)"?\n/i;
const LENIENT: Options = { relax_column_count: true, relax_quotes: true, ltrim: true, record_delimiter: "\n" };

export function readCsv(whole: string): Content {
  const [hint = "", named] = HINT.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  const records = recordsOf(text, named ?? delimiterOf(text.slice(0, SAMPLE_CHARS)));
  checkCells(records.reduce((sum, record) => sum + record.length, 0));
  // `="007"` is how a file keeps Excel from dropping the zeros.
  const shown = (cell: string): string => oneLine(cell).replace(/^="(.*)"$/, "$1");
  return { parts: [{ blocks: tablesOf(records.map((record) => ({ cells: record.map(shown) }))) }] };
}

function recordsOf(text: string, delimiter: string): string[][] {
  try {
    return parse(text, { ...LENIENT, delimiter });
  } catch (error) {
    if (!(error instanceof CsvError && error.code === "CSV_QUOTE_NOT_CLOSED")) throw error;
    // Many writers of tabs quote nothing.
    if (delimiter === "\t") return parse(text, { ...LENIENT, delimiter, quote: false });
    throw new Refusal(`has a quote in row ${Number(error.records) + 1} that is never closed. Close it or remove it.`);
  }
}

/** The one that cuts the most rows into the same number of cells. */
function delimiterOf(sample: string): string {
  const scores = DELIMITERS.map((delimiter) => {
    if (!sample.includes(delimiter)) return 0;
    const records: string[][] = parse(sample, { ...LENIENT, delimiter, to: 200, skip_records_with_error: true });
    const cut = records.filter(({ length }) => length > 1);
    return Math.max(0, ...Array.from(Map.groupBy(cut, ({ length }) => length).values(), ({ length }) => length));
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ",";
}
