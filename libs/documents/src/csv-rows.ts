// The console reads tables by this too, so it imports nothing of Node's.
import { CsvError, type Options, parse } from "csv-parse/sync";
import { Refusal } from "./refusal.ts";

/** In a tie the first wins: commas are the likeliest to stand inside values. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_CHARS = 64 * 1024;
/** Excel's way to name the delimiter. */
const HINT = /^"?sep=(.)"?\n/i;
const LENIENT: Options = { relax_column_count: true, relax_quotes: true, ltrim: true, record_delimiter: "\n" };

/** Of a text whose lines end in "\n" alone. `options` can stop it early. */
export function csvRows(whole: string, options: Pick<Options, "to" | "skip_records_with_error"> = {}): string[][] {
  const [hint = "", named] = HINT.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  return recordsOf(text, { ...LENIENT, ...options, delimiter: named ?? delimiterOf(text.slice(0, SAMPLE_CHARS)) });
}

/** `="007"` is how a file keeps Excel from dropping the zeros. */
export const shownValue = (cell: string): string => cell.replace(/^="(.*)"$/, "$1");

function recordsOf(text: string, options: Options): string[][] {
  try {
    return parse(text, options);
  } catch (error) {
    if (!(error instanceof CsvError && error.code === "CSV_QUOTE_NOT_CLOSED")) throw error;
    // Many writers of tabs quote nothing.
    if (options.delimiter === "\t") return parse(text, { ...options, quote: false });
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
