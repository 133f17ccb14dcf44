import { headOf } from "./format.ts";

/** The time that a browser takes to lay out one run of text can grow with its square: half a megabyte, most of a minute. */
export const MAX_RUN_CHARS = 4_000;

/** Each ends after a line if it can, or else after a word. */
export function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > MAX_RUN_CHARS) {
    const head = headOf(rest, MAX_RUN_CHARS);
    const end = head.lastIndexOf("\n") + 1 || head.lastIndexOf(" ") + 1 || head.length;
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...pieces, rest];
}
