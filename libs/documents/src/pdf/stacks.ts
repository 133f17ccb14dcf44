// Some programs draw a table one column after another. This puts its cells in the order of its rows.
import type { Fragment } from "./fragments.ts";

/** Columns of running text stay as they are drawn. */
export const WORDS_OF_PROSE = 4;
const MIN_ROWS = 3;
/** The signs of a formula are stacked too. */
const NAME = /[\p{L}\p{N}]{2}/u;

const isLevel = (one: Fragment, other: Fragment): boolean => Math.abs(one.base - other.base) < 0.2 * one.size;
const isShort = (stack: Fragment[]): boolean =>
  stack.flatMap(({ text }) => text.split(" ")).length < WORDS_OF_PROSE * stack.length;

export function inRows(fragments: Fragment[]): Fragment[] {
  /** Each goes down the page. */
  const stacks: Fragment[][] = [];
  for (const next of fragments) {
    const last = stacks.at(-1)?.at(-1);
    if (last && next.base > last.base && !isLevel(next, last)) stacks.at(-1)?.push(next);
    else stacks.push([next]);
  }
  const ordered: Fragment[][] = [];
  while (stacks.length > 0) {
    const first = stacks.shift() ?? [];
    const top = stacks[0]?.[0];
    const start = top && NAME.test(top.text) ? first.findIndex((cell) => isLevel(cell, top)) : -1;
    const rows = start < 0 ? [] : first.slice(start).map((cell) => [cell]);
    let [after, columns] = [[] as Fragment[], 1];
    for (let stack = stacks[0]; stack && rows.length >= MIN_ROWS && after.length === 0; stack = stacks[0]) {
      const rowOf = (cell: Fragment): Fragment[] | undefined =>
        rows.find((row) => row.every((other) => isLevel(cell, other) && other.right < cell.left));
      const end = stack.findIndex((cell) => !rowOf(cell));
      const cells = end < 0 ? stack : stack.slice(0, end);
      if (
        cells.length < Math.max(MIN_ROWS, rows.length / 2) ||
        !(columns > 1 || (isShort(cells) && isShort(first.slice(start))))
      )
        break;
      for (const cell of cells) rowOf(cell)?.push(cell);
      after = stacks.shift()?.slice(cells.length) ?? [];
      columns++;
    }
    ordered.push(columns > 1 ? [...first.slice(0, start), ...rows.flat(), ...after] : first);
  }
  return ordered.flat();
}
