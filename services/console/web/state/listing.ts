// The tasks that the list shows, and how a refresh changes them without moving any.
import type { Task } from "../api/json.ts";

export interface ListedTask {
  task: Task;
  /** Of a follow-up: the title of the task that its thread began with, if that is still there. */
  origin?: string | undefined;
  isDeleted?: boolean;
}

export interface Page {
  rows: ListedTask[];
  /** With those that were left out of `rows`. */
  size: number;
  total: number;
  nextPageToken: string;
}

export interface Listing extends Page {
  pages: number;
  /** How many lie beyond the last row. */
  older: number;
  /** How many of the first page would stand above the first row. */
  newer: number;
  topAt: number;
}

const changedAt = (row: ListedTask | undefined): number => Date.parse(row?.task.status?.updateTime ?? "") || 0;

function notAmong(known: ListedTask[], rows: ListedTask[]): ListedTask[] {
  const ids = new Set(known.map(({ task }) => task.id));
  return rows.filter(({ task }) => !ids.has(task.id));
}

export const listingOf = (top: Page): Listing => ({
  ...top,
  pages: 1,
  older: top.total - top.rows.length,
  newer: 0,
  topAt: changedAt(top.rows[0]),
});

export const withPage = (listing: Listing, { rows, size, nextPageToken }: Page): Listing => ({
  ...listing,
  nextPageToken,
  rows: listing.rows.concat(notAmong(listing.rows, rows)),
  pages: listing.pages + 1,
  older: listing.older - size,
});

/** Each row stays where it is. `found` is what is left of the tasks that were `asked` for. */
export function inPlace(listing: Listing, top: Page, asked: string[], found: Task[]): Listing {
  const latest = new Map<string | undefined, Task | undefined>(asked.map((id) => [id, undefined]));
  for (const task of [...top.rows.map((row) => row.task), ...found]) latest.set(task.id, task);
  const rows = listing.rows.map((row) => {
    if (!latest.has(row.task.id)) return row;
    const task = latest.get(row.task.id);
    return { ...row, task: task ?? row.task, isDeleted: !task };
  });
  const newer = notAmong(rows, top.rows).filter((row) => changedAt(row) >= listing.topAt).length;
  return { ...listing, rows, newer, total: top.total };
}
