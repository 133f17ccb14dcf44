import { randomUUID } from "node:crypto";
import { parseExactJson } from "@cuebus/system";
import type { Address } from "../address.ts";
import type { Bus } from "../bus.ts";
import { persist } from "../nats/persist.ts";
import { LATEST } from "../nats/read.ts";
import { PurgedError } from "../store/threads.ts";
import type { Behavior } from "../worker/behavior.ts";
import { applyRecord, emptyLedger, type Ledger } from "./ledger.ts";
import { type Draft, entriesOf, JournalRecord } from "./record.ts";

export function randomId(): string {
  return randomUUID().slice(-12);
}

/** One actor's journal, folded as far as this process has read it. Reads and appends take turns. */
export class OpenJournal<State, Entry> {
  readonly address: Address;
  readonly ledger: Ledger = emptyLedger();
  readonly state: State;
  /** A record could not be folded, so the state is half changed and must be thrown away. */
  failure: { error: unknown } | undefined;
  readonly #bus: Bus;
  readonly #behavior: Pick<Behavior<State, Entry, unknown>, "entry" | "initial" | "apply">;
  #head = 0;
  /** The sequences of the last two records with entries. */
  #withEntries = { last: 0, previous: 0 };
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    bus: Bus,
    behavior: Pick<Behavior<State, Entry, unknown>, "entry" | "initial" | "apply">,
    address: Address,
  ) {
    this.#bus = bus;
    this.#behavior = behavior;
    this.address = address;
    this.state = behavior.initial();
  }

  get isEmpty(): boolean {
    return this.#head === 0;
  }

  /** Reads what is new. Given a record's sequence, it reads only if that is missing. */
  catchUp(through = LATEST): Promise<void> {
    return this.#inTurn(async () => void (this.#head < through && (await this.#read(through))));
  }

  /**
   * Appends what `decide` makes of the fold, if anything, and says whether it did.
   * Whenever the journal turns out to have moved, it catches up and decides again.
   */
  append(decide: () => Draft | undefined): Promise<boolean> {
    return this.#inTurn(async () => {
      const id = randomId();
      const began = performance.now();
      let attempt = this.#prepare(id, decide());
      const outcome = await persist(this.#bus.link.connection, async (failures) => {
        if (failures > 0) {
          const head = this.#head;
          // An append that timed out may have landed.
          if (await this.#read(LATEST, id)) return "landed";
          if (this.#head === head && (await this.#bus.threads.isPurged(this.address))) throw new PurgedError();
          attempt = this.#prepare(id, decide());
        }
        return attempt && this.#bus.journals.append(this.address, this.#head, attempt.json);
      });
      if (attempt && typeof outcome === "number") await this.#fold(attempt.record, attempt.entries, outcome);
      if (attempt?.entries.length && outcome !== undefined) {
        const { entries, record } = attempt;
        const { last: sequence, previous } = this.#withEntries;
        const commit = { address: this.address, entries, sequence, previous, at: record.at };
        this.#bus.watchers.tell((observer) => observer.onCommit?.({ ...commit, tookMs: performance.now() - began }));
      }
      return outcome !== undefined;
    });
  }

  /** The writer folds what a reader would parse, so that a replica that takes over has the very same state. */
  #prepare(
    id: string,
    draft: Draft | undefined,
  ): { json: string; record: JournalRecord; entries: Entry[] } | undefined {
    if (!draft) return undefined;
    const json = JSON.stringify({ id, at: Date.now(), ...draft });
    const record = JournalRecord.parse(parseExactJson(json));
    return { json, record, entries: record.step?.entries?.map((entry) => this.#behavior.entry.parse(entry)) ?? [] };
  }

  async #read(through: number, wantedId?: string): Promise<boolean> {
    if (this.failure) throw this.failure.error;
    let found = false;
    for await (const record of this.#bus.journals.read(this.address, this.#head, through)) {
      await this.#fold(record, entriesOf(record, this.#behavior.entry), record.sequence);
      found ||= record.id === wantedId;
    }
    return found;
  }

  async #fold(record: JournalRecord, entries: Entry[], sequence: number): Promise<void> {
    try {
      for (const entry of entries) {
        const pending = this.#behavior.apply(this.state, entry, { address: this.address, sequence, at: record.at });
        // A fold that needs no I/O is not interrupted, so nobody sees half of a commit.
        if (pending) await pending;
      }
    } catch (error) {
      this.failure = { error };
      throw error;
    }
    applyRecord(this.ledger, record);
    this.#head = sequence;
    if (entries.length > 0) this.#withEntries = { last: sequence, previous: this.#withEntries.last };
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(() => (this.failure ? Promise.reject(this.failure.error) : work()));
    this.#turn = result.catch(() => {});
    return result;
  }
}
