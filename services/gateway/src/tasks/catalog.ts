import { setImmediate as giveWay } from "node:timers/promises";
import type { Bus, Row } from "@cuebus/actors";
import type { Usage } from "@cuebus/protocol";
import { reviewedUsage, type TaskSummary, taskIndex } from "@cuebus/task";
import { LRUCache } from "lru-cache";

const CACHE = { max: 200, ttl: 3_600_000, updateAgeOnGet: true };
const REFRESH_MS = 20_000;
/** A deleted task's row says so only for some minutes, so a copy that has not looked for long cannot be mended. */
const TRUSTED_MS = 60_000;
/** Rows come a thousand at a time, which would hold up each round trip of every other call. */
const ROWS_AT_A_STRETCH = 25;

/** By task id, the one whose state changed last coming last. */
export type Rows = ReadonlyMap<string, Row<TaskSummary>>;

interface Copy {
  rows: Map<string, Row<TaskSummary>>;
  sequence: number;
  /** By task id. One can be written before its task's last row. */
  reviewed: Map<string, Usage>;
  reviewedSequence: number;
  readAt: number;
  tenantPurge?: number;
  reading: Promise<unknown>;
}

const nothingRead = (): Omit<Copy, "readAt" | "reading"> => ({
  rows: new Map(),
  sequence: 0,
  reviewed: new Map(),
  reviewedSequence: 0,
});

/** Copies of the indexes of the tenants that list their tasks, so that a list reads only what has changed. */
export class Catalog {
  readonly #bus: Bus;
  readonly #copies = new LRUCache<string, Copy>(CACHE);
  readonly #timer: NodeJS.Timeout;

  constructor(bus: Bus) {
    this.#bus = bus;
    this.#timer = setInterval(() => {
      // A failure shows in the next list, which reads again.
      for (const [tenant, copy] of this.#copies.entries()) this.#refresh(tenant, copy).catch(() => {});
    }, REFRESH_MS).unref();
  }

  /** Shared, and it moves on: read it before the next `await`. */
  rows(tenant: string): Promise<Rows> {
    const copy = this.#copies.get(tenant) ?? { ...nothingRead(), readAt: 0, reading: Promise.resolve() };
    this.#copies.set(tenant, copy);
    return this.#refresh(tenant, copy);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #refresh(tenant: string, copy: Copy): Promise<Rows> {
    const reading = copy.reading.then(async () => {
      const tenantPurge = await this.#bus.threads.lastTenantPurge();
      const isStale = Date.now() - copy.readAt > TRUSTED_MS || tenantPurge !== copy.tenantPurge;
      if (isStale) Object.assign(copy, nothingRead(), { tenantPurge });
      let read = 0;
      for await (const row of taskIndex(this.#bus, tenant).rows(copy.sequence)) {
        row.value.usage = copy.reviewed.get(row.key) ?? row.value.usage;
        copy.rows.delete(row.key);
        if (row.value.deleted) copy.reviewed.delete(row.key);
        else copy.rows.set(row.key, row);
        copy.sequence = row.sequence;
        if (++read % ROWS_AT_A_STRETCH === 0) await giveWay();
      }
      for await (const { key, value, sequence } of reviewedUsage(this.#bus, tenant).rows(copy.reviewedSequence)) {
        const row = copy.rows.get(key);
        if (row) row.value.usage = value;
        copy.reviewed.set(key, value);
        copy.reviewedSequence = sequence;
      }
      copy.readAt = Date.now();
      return copy.rows;
    });
    copy.reading = reading.catch(() => {});
    return reading;
  }
}
