// One gateway's hand on the queue. Every change is a compare-and-set on a row, so any number of gateways may share it.
// Silence is measured by each gateway's own clock, from when it last had word: no two clocks are compared, and a
// gateway that has just started gives every copy time to find it.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Bus, type Change, Doorbell } from "@cuebus/actors";
import { DEFAULT_AGENT, ROOT_AGENT } from "@cuebus/protocol";
import type { Logger } from "@cuebus/system";
import {
  allWork,
  isLeased,
  openWork,
  type QueuedWork,
  type TaskViews,
  taskAddress,
  taskKeyOf,
  workId,
  workTable,
} from "@cuebus/task";
import { isGivenUp, isHeldBy, lapsed, MAX_LOSSES, offered, released, renewed, type Taker, taken } from "./leases.ts";

const DEFAULT_LEASE_MS = 8_000;

const GIVEN_UP =
  `It was given up: ${MAX_LOSSES} copies in a row took the work and then died or fell silent, ` +
  "so the work itself may be what stops them. Parts of it may have been done.";

export interface WorkKey {
  tenant: string;
  task: string;
  request: string;
}

interface Known extends WorkKey {
  row: QueuedWork;
  sequence: number;
  /** By `performance.now()`: when the row last changed, and when its copy last spoke to this gateway. */
  changedAt: number;
  heardAt: number;
  /** When to make sure that its request is still open. */
  checkAt: number;
  isBeingTaken: boolean;
}

const nameOf = ({ tenant, task, request }: WorkKey): string => `${tenant}/${workId(task, request)}`;
const queueOf = (tenant: string, agent: string): string => `${tenant}:${agent}`;

export class WorkQueue {
  /** How long a renewal is held before it is answered. */
  readonly #renewMs: number;
  readonly #bus: Bus;
  readonly #views: TaskViews;
  readonly #log: Logger;
  readonly #leaseMs: number;
  readonly #gateway = randomUUID();
  readonly #known = new Map<string, Known>();
  /** By the name of a row or of a queue, in the order in which they came. */
  readonly #bells = new Map<string, Set<Doorbell>>();
  readonly #stopped = new AbortController();

  constructor({ bus, views, log }: { bus: Bus; views: TaskViews; log: Logger }, leaseMs = DEFAULT_LEASE_MS) {
    this.#bus = bus;
    this.#views = views;
    this.#log = log;
    this.#leaseMs = leaseMs;
    this.#renewMs = leaseMs / 4;
    void this.#watch();
  }

  stop(): void {
    this.#stopped.abort();
  }

  /** Undefined if none has come by then. `until` is a time of `performance.now()`. */
  take(
    tenant: string,
    agent: string,
    taker: Taker,
    { until, signal }: { until: number; signal: AbortSignal },
  ): Promise<QueuedWork | undefined> {
    return this.#withBell(queueOf(tenant, agent), async (bell) => {
      while (!signal.aborted) {
        const queue = [...this.#known.values()].filter((known) => known.tenant === tenant && known.row.agent === agent);
        for (const known of offered(queue, taker)) {
          const row = signal.aborted || known.isBeingTaken ? undefined : await this.#tryToTake(known, taker);
          if (row) return row;
        }
        const left = until - performance.now();
        if (left <= 0) break;
        // Nothing rings when a stopped task is let go on.
        await bell.wait({ signal, ms: Math.min(left, 1_000) });
      }
      return undefined;
    });
  }

  /** Takes word from a copy. Undefined unless the lease is its own. */
  async hold(key: WorkKey, id: string): Promise<QueuedWork | undefined> {
    const known = this.#known.get(nameOf(key));
    // First, so that a store that is away costs no copy its work.
    if (known && isHeldBy(known.row, id)) known.heardAt = performance.now();
    // The other gateways learn from the row that the copy lives.
    const isNoteDue = performance.now() - (known?.changedAt ?? 0) > this.#leaseMs * 0.7;
    const row = await this.#change(key, (row) =>
      isNoteDue || !isLeased(row) || row.lease?.via !== this.#gateway ? renewed(row, id, this.#gateway) : undefined,
    );
    return row && isHeldBy(row, id) ? row : undefined;
  }

  /** True as soon as the lease seems to have ended, and false when it is time to renew it. */
  watchLease(key: WorkKey, id: string, signal: AbortSignal): Promise<boolean> {
    const until = performance.now() + this.#renewMs;
    return this.#withBell(nameOf(key), async (bell) => {
      while (!signal.aborted && performance.now() < until) {
        await bell.wait({ signal, ms: until - performance.now() });
        const row = this.#known.get(nameOf(key))?.row;
        if (!row || !isHeldBy(row, id)) return true;
      }
      return false;
    });
  }

  /** What no copy has seen was no attempt. */
  async release(key: WorkKey, id: string, { wasSeen = true } = {}): Promise<void> {
    await this.#change(key, (row) => released(wasSeen ? row : { ...row, attempts: row.attempts - 1 }, id));
  }

  /** For a row whose request has closed. The task's actor removes it, but one that was fenced may have put it back. */
  async drop({ tenant, task, request }: WorkKey): Promise<void> {
    await workTable(this.#bus, tenant).delete(workId(task, request));
    this.#known.delete(nameOf({ tenant, task, request }));
  }

  async #tryToTake(known: Known, taker: Taker): Promise<QueuedWork | undefined> {
    known.isBeingTaken = true;
    try {
      const task = taskKeyOf(known.tenant, known.task);
      // A task that a person has stopped, or that comes from a backup, starts nothing.
      if (!task || (await this.#bus.holds.has({ ...task, role: DEFAULT_AGENT, actor: ROOT_AGENT }))) return undefined;
      const row = await this.#change(known, (row) => taken(row, taker, this.#gateway));
      return row && isHeldBy(row, taker.id) ? row : undefined;
    } finally {
      known.isBeingTaken = false;
    }
  }

  /** Returns the row as it then stands. */
  async #change(key: WorkKey, change: (row: QueuedWork) => QueuedWork | undefined): Promise<QueuedWork | undefined> {
    const id = workId(key.task, key.request);
    let value: QueuedWork | undefined;
    const sequence = await workTable(this.#bus, key.tenant).update(id, (row) => {
      const next = row && change(row);
      value = next ?? row;
      return next;
    });
    if (value && this.#known.has(nameOf(key))) this.#know({ tenant: key.tenant, key: id, value, sequence });
    return value;
  }

  #know({ tenant, key, value: row, sequence }: Change<QueuedWork>): void {
    const name = `${tenant}/${key}`;
    const known = this.#known.get(name);
    if (row && known && known.sequence >= sequence) return;
    const now = performance.now();
    if (!row) this.#known.delete(name);
    else if (known) Object.assign(known, { row, sequence, changedAt: now });
    else {
      const times = { changedAt: now, heardAt: now, checkAt: now + this.#leaseMs };
      this.#known.set(name, {
        tenant,
        task: row.task,
        request: row.request,
        row,
        sequence,
        ...times,
        isBeingTaken: false,
      });
    }
    const agent = (row ?? known?.row)?.agent ?? "";
    const takers = row && isLeased(row) ? [] : (this.#bells.get(queueOf(tenant, agent)) ?? []);
    for (const bell of [...(this.#bells.get(name) ?? []), ...takers]) bell.ring();
  }

  async #withBell<Result>(name: string, run: (bell: Doorbell) => Promise<Result>): Promise<Result> {
    const [bell, bells] = [new Doorbell(), this.#bells.get(name) ?? new Set<Doorbell>()];
    this.#bells.set(name, bells.add(bell));
    try {
      return await run(bell);
    } finally {
      bells.delete(bell);
      if (bells.size === 0) this.#bells.delete(name);
    }
  }

  async #watch(): Promise<void> {
    const { signal } = this.#stopped;
    const warn = (err: unknown): undefined => {
      if (!signal.aborted) this.#log.warn({ err }, "the work queue could not be tended");
    };
    let stopFollowing: (() => void) | undefined;
    let before = performance.now();
    while (!signal.aborted) {
      stopFollowing ??= await allWork(this.#bus)
        .follow((change) => this.#know(change), { onError: warn })
        .catch(warn);
      await sleep(this.#leaseMs / 16, undefined, { signal, ref: false }).catch(() => {});
      const now = performance.now();
      for (const known of [...this.#known.values()]) {
        // It is this process that has been deaf: it was frozen, or has waited for the store.
        if (now - before > this.#renewMs) known.heardAt = now;
        if (!signal.aborted) await this.#tend(known, now).catch(warn);
      }
      before = now;
    }
    stopFollowing?.();
  }

  async #tend(known: Known, now: number): Promise<void> {
    const { row, request } = known;
    // A copy that spoke to another gateway may be silent because that one is gone.
    const patience = this.#leaseMs * (row.lease?.via === this.#gateway ? 1 : 2.5);
    if (isLeased(row) && now - Math.max(known.heardAt, known.changedAt) > patience) {
      // While the store is away, no other gateway can note a renewal.
      const isPrompt = (): boolean => performance.now() - now < this.#renewMs;
      await this.#change(known, (current) => (isPrompt() ? lapsed(current, row) : undefined));
    }
    const task = taskKeyOf(known.tenant, known.task);
    if (task && isGivenUp(known.row)) {
      const body = { type: "external_answer", requestId: request, answer: { outcome: "error", text: GIVEN_UP } };
      await this.#bus.mail.send(taskAddress(task), { id: `given-up:${request}`, body });
    }
    if (now < known.checkAt) return;
    known.checkAt = now + Math.max(row.deadline - Date.now(), 0) + this.#leaseMs;
    const view = task && (await this.#views.get(task));
    if (!view || (!view.unreadable && !openWork(view.status, request))) await this.drop(known);
  }
}
