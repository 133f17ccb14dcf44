// What happens to a row of the queue. Each returns the next row, or undefined to leave it as it is.
import { isLeased, type QueuedWork } from "@cuebus/task";

/** Work that has lost this many copies is given up, since it is likely what kills them. */
export const MAX_LOSSES = 3;

export interface Taker {
  /** Of the lease that it asks for. */
  id: string;
  copy: string;
}

export const isGivenUp = ({ losses }: QueuedWork): boolean => losses >= MAX_LOSSES;
export const isFree = (row: QueuedWork): boolean => !isLeased(row) && !isGivenUp(row);
export const isHeldBy = (row: QueuedWork, id: string): boolean => row.lease?.id === id && !isGivenUp(row);
const isOnLastTry = ({ losses }: QueuedWork): boolean => losses === MAX_LOSSES - 1;

/**
 * What a taker may have, oldest first. Work that kills its copy takes its neighbours along, and they would be given up
 * with it if they shared a copy on their last try too.
 */
export function offered<Known extends { row: QueuedWork }>(queue: Known[], { id, copy }: Taker): Known[] {
  const own = queue.filter(({ row }) => isHeldBy(row, id));
  if (own.length > 0) return own;
  const hasLastTry = queue.some(({ row }) => isLeased(row) && isOnLastTry(row) && row.lease?.copy === copy);
  return queue
    .filter(({ row }) => isFree(row) && !(hasLastTry && isOnLastTry(row)))
    .sort((a, b) => a.row.at - b.row.at);
}

export function taken(row: QueuedWork, { id, copy }: Taker, via: string): QueuedWork | undefined {
  if (isHeldBy(row, id)) return renewed(row, id, via);
  if (!isFree(row)) return undefined;
  return { ...row, attempts: row.attempts + 1, lease: { id, copy, via, notes: 0, hasLapsed: false } };
}

export function renewed(row: QueuedWork, id: string, via: string): QueuedWork | undefined {
  if (!row.lease || !isHeldBy(row, id)) return undefined;
  const lease = { ...row.lease, via, notes: row.lease.notes + 1, hasLapsed: false };
  return { ...row, losses: row.losses - Number(row.lease.hasLapsed), lease };
}

/** Only if nothing has been heard of it since it was `seen`. */
export function lapsed(row: QueuedWork, { lease: seen }: QueuedWork): QueuedWork | undefined {
  if (!row.lease || !isLeased(row) || row.lease.id !== seen?.id || row.lease.notes !== seen.notes) return undefined;
  return { ...row, losses: row.losses + 1, lease: { ...row.lease, hasLapsed: true } };
}

export function released(row: QueuedWork, id: string): QueuedWork | undefined {
  const held = renewed(row, id, "");
  return held && { ...held, lease: undefined };
}
