// Cell references, such as B7. Rows and columns count from 0.

export function placeOf(reference: string): { row: number; column: number } {
  const [, letters = "", digits = ""] = /^\$?([A-Z]{0,3})\$?(\d*)/.exec(reference.toUpperCase()) ?? [];
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}

export const lettersOf = (column: number): string =>
  column < 0 ? "" : lettersOf(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26));

const [COLUMN, ROW] = [String.raw`\$?[A-Z]{1,3}`, String.raw`\$?\d+`];
/** Text, a sheet's name or a table's column, all of which stay, or else a cell or a range of whole columns or rows. */
const PIECE = new RegExp(
  String.raw`"[^"]*"|'[^']*'|\[[^[\]]*\]|(?<![\p{L}\d_.$])(${COLUMN}${ROW}|${COLUMN}:${COLUMN}|${ROW}:${ROW})(?![\p{L}\d_.(![])`,
  "gu",
);

/** As it reads when copied so far down and across. A file holds a formula that is filled down only once. */
export function moved(formula: string, down: number, across: number): string {
  const move = (part: string): string => {
    if (part.startsWith("$")) return part;
    return /\d/.test(part) ? String(Number(part) + down) : lettersOf(placeOf(part).column + across);
  };
  return formula.replace(PIECE, (piece, reference) => (reference ? piece.replace(/\$?(?:[A-Z]+|\d+)/g, move) : piece));
}
