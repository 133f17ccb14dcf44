// Models and tools write whatever they like, and a terminal obeys what it is sent. All their text passes through here.
import { headOf } from "@cuebus/system";

/** Control characters but tab and line ends, and the marks that reorder text on the screen. */
const UNSAFE = /(?!\r\n)[^\P{Cc}\t\n]|[\u202A-\u202E\u2066-\u2069]/gu;

const hex = (character: string, digits: number): string => character.charCodeAt(0).toString(16).padStart(digits, "0");

/** The text with each such character written out, as `\x1b`. */
export function visible(text: string): string {
  return text.replace(UNSAFE, (character) =>
    character > "\xff" ? `\\u${hex(character, 4)}` : `\\x${hex(character, 2)}`,
  );
}

/** JSON of the same value, in which none of them stands bare. */
export function visibleJson(json: string): string {
  return json.replace(UNSAFE, (character) => `\\u${hex(character, 4)}`);
}

/** At most `length` characters on one line. */
export function oneLine(text: string, length = Number.POSITIVE_INFINITY): string {
  const line = visible(
    headOf(text, 4 * length + 100)
      .replace(/\s+/g, " ")
      .trim(),
  );
  return line.length > length ? `${headOf(line, length - 1)}…` : line;
}

export function indented(text: string, indent: string): string {
  return text.replace(/^/gm, indent);
}

/** Columns that line up. Those whose cells all begin with a figure go to the right. */
export function table(rows: string[][]): string {
  const columns = (rows[0] ?? []).map((_, column) => ({
    width: rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    isFigures: rows.slice(1).every((row) => /^(\$?[\d,.]+%?|unknown|)$/.test(row[column] ?? "")),
  }));
  const aligned = (cell: string, column: number): string => {
    const { width = 0, isFigures = false } = columns[column] ?? {};
    return isFigures ? cell.padStart(width) : cell.padEnd(width);
  };
  return rows.map((row) => row.map(aligned).join("  ").trimEnd()).join("\n");
}

export const shellWord = (text: string): string =>
  /^[\w.:/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** The first few, and how many more there are. */
export function someOf(names: string[], most = 5): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}
