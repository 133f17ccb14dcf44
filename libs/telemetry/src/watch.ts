// Turns this process's commits into facts. Whatever another replica wrote in between is folded and not reported, since
// that replica has reported it.
import type { Address, Bus, Commit } from "@cuebus/actors";
import { AgentEntry, AgentRole, type ModelSpec } from "@cuebus/protocol";
import { REVIEW_ROLE, SANDBOX_ROLE, TASK_ROLE } from "@cuebus/task";
import { LRUCache } from "lru-cache";
import { foldAgent } from "./agent-fold.ts";
import type { Fact, Fold } from "./facts.ts";
import { foldReview } from "./review-fold.ts";
import { foldSandbox } from "./sandbox-fold.ts";
import { foldTask } from "./task-fold.ts";

/** A fold that was dropped costs one reading of its journal. */
const KEPT = { max: 5_000, ttl: 30 * 60_000, updateAgeOnGet: true };

const ROLES = new Set([TASK_ROLE, SANDBOX_ROLE, REVIEW_ROLE, ...AgentRole.options]);

interface Watched {
  fold: Fold | undefined;
  /** Of the last record with entries that the fold has seen. */
  sequence: number;
  turn: Promise<void>;
}

export interface WatchOptions {
  withContent: boolean;
  onFacts(address: Address, facts: Fact[]): Promise<void>;
  onError(error: unknown): void;
}

export class Watcher {
  readonly #bus: Bus;
  readonly #options: WatchOptions;
  readonly #actors = new LRUCache<string, Watched>(KEPT);
  readonly #pending = new Set<Promise<void>>();

  constructor(bus: Bus, options: WatchOptions) {
    this.#bus = bus;
    this.#options = options;
  }

  /** Returns at once: no step waits for its telemetry. */
  take(commit: Commit): void {
    const { role, tenant, task, actor } = commit.address;
    if (!ROLES.has(role)) return;
    const name = `${tenant}/${task}/${actor}`;
    const watched = this.#actors.get(name) ?? { fold: undefined, sequence: 0, turn: Promise.resolve() };
    this.#actors.set(name, watched);
    const turn = watched.turn
      .then(() => this.#report(watched, commit))
      .catch((error) => {
        Object.assign(watched, { fold: undefined, sequence: 0 });
        this.#options.onError(error);
      })
      .finally(() => this.#pending.delete(turn));
    watched.turn = turn;
    this.#pending.add(turn);
  }

  async settled(): Promise<void> {
    await Promise.all(this.#pending);
  }

  async #report(watched: Watched, { address, entries, sequence, previous, at }: Commit): Promise<void> {
    // A task's id can be minted again once it is deleted.
    if (previous === 0) Object.assign(watched, { fold: undefined, sequence: 0 });
    const apply = async (values: readonly unknown[], record: { at: number; sequence: number }): Promise<Fact[]> => {
      const fold = watched.fold ?? (await this.#foldFor(address, values));
      Object.assign(watched, { fold, sequence: record.sequence });
      return values.flatMap((value, index) => fold(value, { at: record.at, sequence: record.sequence, index }));
    };
    if (watched.sequence < previous) {
      for await (const record of this.#bus.journals.readThrough(address, previous, watched.sequence)) {
        if (record.step?.entries?.length) await apply(record.step.entries, record);
      }
    }
    const facts = await apply(entries, { at, sequence });
    if (facts.length > 0) await this.#options.onFacts(address, facts);
  }

  async #foldFor(address: Address, opening: readonly unknown[]): Promise<Fold> {
    if (address.role === TASK_ROLE) return foldTask();
    if (address.role === SANDBOX_ROLE) return foldSandbox();
    if (address.role === REVIEW_ROLE) return foldReview;
    const model = await this.#modelOf(address, opening);
    return foldAgent(model ?? { provider: "chat", name: "unknown" }, this.#options.withContent);
  }

  /** A fork's model is named at the start of a journal that it inherits. */
  async #modelOf(address: Address, opening: readonly unknown[]): Promise<ModelSpec | undefined> {
    const started = AgentEntry.safeParse(opening[0]).data;
    if (started?.type !== "started") return undefined;
    if (started.setup || !started.fork) return started.setup?.model;
    const { task, actor, sequence } = started.fork;
    for await (const { step } of this.#bus.journals.readThrough({ ...address, task, actor }, sequence)) {
      if (step?.entries?.length) return this.#modelOf(address, step.entries);
    }
    return undefined;
  }
}
