// Which job runs when. Nobody knows a job's cost ahead, so each begins in the first lane, and makes way for others once
// it has outgrown it. A job thus waits only for jobs of about its own size.
import { LRUCache } from "lru-cache";

/** How long a job may hold each lane. A lane runs one job at a time. */
const LANE_MS = [200, 2_000, 20_000, Infinity];
const LAST = LANE_MS.length - 1;
const REMEMBERED_MS = 60_000;

export interface Entrant {
  caller: string[];
  start(): void;
  /** It will be started again. */
  interrupt(): void;
}

export class Lanes {
  readonly #running: (Entrant | undefined)[] = LANE_MS.map(() => undefined);
  /** All jobs in the order of their coming, with the most that each has been seen to need. */
  readonly #needs = new Map<Entrant, { ms: number; isLarge: boolean }>();
  readonly #usedMs = new LRUCache<string, number>({ max: 10_000, ttl: REMEMBERED_MS, noUpdateTTL: true });
  readonly #smallMb: number;

  /** Only the last lane takes a job of more than `smallMb`, so that no two of them add up. */
  constructor(smallMb: number) {
    this.#smallMb = smallMb;
  }

  enter(job: Entrant): void {
    this.#needs.set(job, { ms: 0, isLarge: false });
    this.#advance();
  }

  /** `ms` is how long it has held a lane since its latest start. */
  note(job: Entrant, ms: number, memoryMb: number): void {
    this.#charge(job, ms, memoryMb);
    this.#advance();
  }

  /** `ms` counts too, or else a flood of jobs that end before they are noted would always go first. */
  leave(job: Entrant, ms = 0): void {
    this.#charge(job, ms, 0);
    this.#needs.delete(job);
    if (this.#running.includes(job)) this.#running[this.#running.indexOf(job)] = undefined;
    this.#advance();
  }

  #charge(job: Entrant, ms: number, memoryMb: number): void {
    const need = this.#needs.get(job);
    if (!need) return;
    const more = Math.max(0, ms - need.ms);
    for (const account of accountsOf(job)) this.#usedMs.set(account, (this.#usedMs.get(account) ?? 0) + more);
    need.ms += more;
    need.isLarge ||= memoryMb > this.#smallMb;
  }

  #advance(): void {
    const waiting = this.#needs.keys().filter((job) => !this.#running.includes(job));
    const queues = Map.groupBy(waiting, (job) => this.#laneOf(job));
    for (let lane = LAST; lane >= 0; lane--) {
      const [holder, queue = []] = [this.#running[lane], queues.get(lane)];
      if (holder) {
        const own = this.#laneOf(holder);
        const isInTheWay = () => queue.some(({ caller }) => caller.join() !== holder.caller.join());
        if (own === lane || !(this.#needs.get(holder)?.isLarge || isInTheWay())) continue;
        this.#running[lane] = undefined;
        if (this.#running[own]) holder.interrupt();
        else this.#running[own] = holder;
      }
      if (queue.length === 0) continue;
      const next = queue.reduce((first, job) => (this.#hasUsedLess(job, first) ? job : first));
      this.#running[lane] = next;
      next.start();
    }
  }

  #laneOf(job: Entrant): number {
    const { ms = 0, isLarge } = this.#needs.get(job) ?? {};
    return isLarge ? LAST : LANE_MS.findIndex((most) => ms <= most);
  }

  #hasUsedLess(one: Entrant, other: Entrant): boolean {
    const usedBy = (job: Entrant) => accountsOf(job).map((account) => this.#usedMs.get(account) ?? 0);
    const others = usedBy(other);
    const differences = usedBy(one).map((ms, level) => ms - (others[level] ?? 0));
    return (differences.find(Boolean) ?? 0) < 0;
  }
}

const accountsOf = ({ caller }: Entrant): string[] => caller.map((_, level) => caller.slice(0, level + 1).join());
