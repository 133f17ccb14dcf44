// Finds the column names in a grid of cells, for every format alike.
import { type Block, oneLine, paragraph, type Table, wordsOf } from "./blocks.ts";
import { LIMITS, pastLimit } from "./refusal.ts";

export interface Row {
  /** A merged cell's text stands in each place that it covers. */
  cells: string[];
  /** The file sets it apart as a header. */
  isMarked?: boolean;
}

export interface Cell {
  blocks: Block[];
  across: number;
  down: number;
}

/** How far down a header is looked for, and how many rows show a table's width. */
const SAMPLE_ROWS = 40;
const MAX_HEADER_ROWS = 3;
const FIGURE = /^[^\p{L}]*\d[^\p{L}]*$/u;

/** What stands in a column of figures where there is none. */
const NO_FIGURE = /^(?:[-–—?]+|n\/?a|none|null|nan|tb[acd]|unknown)$/i;

const filled = ({ cells }: Row): string[] => cells.filter(Boolean);
const isLabels = (row: Row): boolean => !row.cells.some((cell) => FIGURE.test(cell));
/** A title, merged across the table or not. */
const isSingle = (row: Row): boolean => new Set(filled(row)).size <= 1;
const runsOf = (cells: string[]): string[] => cells.filter((cell, at) => cell && cell !== cells[at - 1]);

export function checkCells(count: number): void {
  if (count > LIMITS.cells) throw pastLimit(LIMITS.cells, "cells in one table");
}

/** Whether a row that follows a break names columns, or goes on with the rows before the break. */
export function beginsTable(row: Row, last: string[]): boolean {
  if (isSingle(row) || !isLabels(row)) return false;
  const isName = (cell: string): boolean => cell !== "" && !NO_FIGURE.test(cell);
  return row.isMarked === true || row.cells.some((cell, at) => isName(cell) && FIGURE.test(last[at] ?? ""));
}

/** The tables of a grid, and the titles above them as text. */
export function tablesOf(grid: Row[]): Block[] {
  const groups = groupsOf(withoutEmptyColumns(grid));
  return groups.flatMap((group) => tableOf(withoutEmptyColumns(group).filter(({ cells }) => cells.length > 0)));
}

/** For each table of a grid, the rows that name its columns. No row may end with an empty cell. */
export function headersOf<R extends Row>(grid: R[]): R[][] {
  return groupsOf(grid).map((group) => {
    const rows = group.filter(({ cells }) => cells.length > 0);
    return rows.slice(...headerOf(rows));
  });
}

function groupsOf<R extends Row>(rows: R[]): R[][] {
  const groups: R[][] = [[]];
  let last: R | undefined;
  let gap: R[] = [];
  for (const row of rows) {
    if (isSingle(row)) {
      gap.push(row);
      continue;
    }
    const blank = gap.findIndex((one) => one.cells.length === 0);
    const isNew = last && blank >= 0 && beginsTable(row, last.cells);
    for (const [at, one] of gap.entries()) {
      if (isNew && at === blank) groups.push([]);
      groups.at(-1)?.push(one);
    }
    groups.at(-1)?.push(row);
    [last, gap] = [row, []];
  }
  for (const row of gap) groups.at(-1)?.push(row);
  return groups;
}

function headerOf(rows: Row[]): [start: number, end: number] {
  const start = headerIndexOf(rows);
  let end = start + 1;
  while (end - start < MAX_HEADER_ROWS && goesOnWithHeader(rows, end)) end++;
  return [start, end];
}

function tableOf(rows: Row[]): Block[] {
  const [start, end] = headerOf(rows);
  const header = rows[start];
  if (!header) return [];
  let columns = header.cells;
  for (const { cells: lower } of rows.slice(start + 1, end)) {
    const upper = columns;
    let group = "";
    columns = Array.from({ length: Math.max(upper.length, lower.length) }, (_, at) => {
      group = upper[at] || group;
      return runsOf([lower[at] ? group : (upper[at] ?? ""), lower[at] ?? ""]).join(" ");
    });
  }
  const titles = rows.slice(0, start).map(({ cells }) => runsOf(cells).join(" | "));
  const isBanner = (row: Row): boolean => columns.length > 2 && filled(row).length === columns.length && isSingle(row);
  const body = rows.slice(end).map((row) => (isBanner(row) && isLabels(row) ? runsOf(row.cells) : row.cells));
  return [...paragraph(titles.join("\n")), { kind: "table", columns, rows: body }];
}

/** A name may stand over a group of columns, merged or with gaps after it, and their own names in the row below. */
function goesOnWithHeader(rows: Row[], index: number): boolean {
  const [above, row, below] = [rows[index - 1], rows[index], rows[index + 1]];
  if (!above || !row || !below || isSingle(row)) return false;
  if (runsOf(above.cells).length < filled(above).length) {
    const namesFigures = isLabels(row) && !isLabels(below);
    return namesFigures || row.isMarked === true || !row.cells[0] || row.cells[0] === above.cells[0];
  }
  if (!isLabels(row)) return false;
  const fillsGap = row.cells.some((cell, at) => cell && at > 0 && !above.cells[at]);
  return (fillsGap && !isLabels(below)) || (!!above.isMarked && !!row.isMarked && !rows.at(-1)?.isMarked);
}

/** The first row that is about as wide as the table. A title, a date or a note above it is narrower. */
function headerIndexOf(rows: Row[]): number {
  const sample = rows.slice(0, SAMPLE_ROWS);
  const wide = sample.filter((row) => !isSingle(row));
  const median = (counts: number[]): number => counts.sort((one, other) => one - other)[counts.length >> 1] ?? 0;
  const reach = median(wide.map(({ cells }) => cells.length));
  const count = median(wide.map((row) => filled(row).length));
  const index = sample.findIndex((row, at) => {
    const [first = "", ...others] = row.cells;
    // The corner above row names is often empty. Figures, or a group's own names, may reach past the last name.
    const next = sample[at + 1];
    const leadsOn = isLabels(row) && next && next.cells.length >= reach && (!isLabels(next) || !next.cells[0]);
    // A last column, of remarks or buttons, often has no name.
    const lacksOne = row.cells.length === reach - 1 && isLabels(row) && !first.endsWith(":");
    const isOutdone = next && (next.isMarked || (!row.isMarked && isLabels(next) && !isLabels(sample[at + 2] ?? next)));
    const isShort = row.cells.length < reach && !leadsOn && !(lacksOne && !isOutdone);
    return (!isSingle(row) || (!first && others.length === 1)) && !isShort && 2 * filled(row).length >= count;
  });
  return Math.max(0, index);
}

function withoutEmptyColumns(rows: Row[]): Row[] {
  const used: boolean[] = [];
  for (const { cells } of rows) for (const [at, cell] of cells.entries()) used[at] ||= cell !== "";
  return rows.map(({ cells, isMarked }) => {
    const kept = cells.filter((_, at) => used[at]);
    return { cells: kept.slice(0, kept.findLastIndex(Boolean) + 1), isMarked };
  });
}

/** A table of a page, a document or a slide, whose cells span and hold blocks of their own. */
export function tablesOfCells(rows: { cells: Cell[]; isMarked: boolean }[]): Block[] {
  const cells = rows.flatMap((row) => row.cells);
  const isFrame = rows.length < 2 || (rows.every((row) => row.cells.length < 2) && !rows[0]?.isMarked);
  if (isFrame) return cells.flatMap(({ blocks }) => blocks);
  const grid = rows.map(({ isMarked }) => ({ cells: [] as string[], isMarked }));
  let count = 0;
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const { blocks, across, down } of row.cells) {
      while (grid[top]?.cells[left] !== undefined) left++;
      const text = wordsOf(blocks.filter(({ kind }) => kind !== "table"));
      for (const { cells: places } of grid.slice(top, top + down)) {
        count += Math.max(across, left + across - places.length);
        checkCells(count);
        for (let at = left; at < left + across; at++) places[at] = text;
      }
      left += across;
    }
  }
  const inner = cells.flatMap(({ blocks }) => blocks.filter((block): block is Table => block.kind === "table"));
  const dense = grid.map((row) => ({ ...row, cells: Array.from(row.cells, (cell) => oneLine(cell ?? "")) }));
  return [...tablesOf(dense), ...inner];
}

/** A span as a file gives it, within what browsers allow. */
export const spanOf = (given: string | undefined, most = 1_000): number =>
  Math.min(most, Math.max(1, Number.parseInt(given ?? "", 10) || 1));
