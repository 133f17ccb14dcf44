import { headOf } from "@cuebus/system";

export const MAX_SUMMARY = 160;
export const MAX_DESCRIPTION = 2_000;

/** An API's own words as one line, so that they can pass for nothing else in a listing. Links keep only their text. */
export function oneLine(text: string | null | undefined, length: number): string {
  const line = headOf(text ?? "", length * 8)
    .replace(/\[([^[\]]*)]\([^()]*\)/g, "$1")
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, " ")
    .trim();
  return line.length > length ? `${headOf(line, length - 1)}…` : line;
}

export function firstSentence(text: string | null | undefined): string {
  return oneLine(oneLine(text, MAX_DESCRIPTION).split(/(?<=[.!?])\s/, 1)[0], MAX_SUMMARY);
}

/** A name that needs no quoting in a shell, and cannot pass for a flag. */
function plainId(name: string): string {
  return headOf(name.replace(/[^\p{L}\p{N}_./:-]+/gu, "-").replace(/^-+|(?<!-)-+$/g, ""), 200);
}

/** Takes the name, or else the first that is free of NAME-2, NAME-3 and so on. */
export function claimId(name: string, taken: Map<string, number>): string {
  const base = plainId(name) || "operation";
  let id = base;
  let count = taken.get(base) ?? 1;
  while (taken.has(id)) id = `${base}-${++count}`;
  taken.set(id, 1).set(base, count);
  return id;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
