import { hash, randomUUID } from "node:crypto";
import type { Bus, Table } from "@cuebus/actors";
import { CuebusError, headOf } from "@cuebus/system";
import { taskKeyOf } from "@cuebus/task";
import { LRUCache } from "lru-cache";
import { marksOf } from "./drafts.ts";
import {
  applyMemoryRow,
  emptyFold,
  isAccepted,
  lineageOf,
  MAX_CONDITION_CHARS,
  MAX_MEMORY_CHARS,
  type Memory,
  type MemoryFold,
  MemoryId,
  MemoryRow,
  oneLine,
  type Proposal,
  type Rejection,
  rivalsOf,
  rowKey,
  saysTheSame,
  type Wording,
} from "./memory.ts";

const CACHED_TENANTS = 1_000;
const caches = new WeakMap<Bus, LRUCache<string, Memories>>();

export function memoriesOf(bus: Bus, tenant: string): Memories {
  const cache = caches.get(bus) ?? new LRUCache<string, Memories>({ max: CACHED_TENANTS });
  caches.set(bus, cache);
  const memories = cache.get(tenant) ?? new Memories(bus, tenant);
  cache.set(tenant, memories);
  return memories;
}

export function mintMemoryId(...seed: string[]): string {
  return hash("sha256", JSON.stringify(seed)).slice(0, 12);
}

/** A tenant's memories. Every call first reads the rows that are new, so replicas need not tell each other anything. */
export class Memories {
  readonly #table: Table<MemoryRow>;
  readonly #bus: Bus;
  readonly #tenant: string;
  #copy = { fold: emptyFold(), sequence: 0, tenantPurge: 0 };

  constructor(bus: Bus, tenant: string) {
    this.#table = bus.table("memories", tenant, MemoryRow);
    this.#bus = bus;
    this.#tenant = tenant;
  }

  /** Pending and accepted, oldest first. */
  async list(): Promise<Memory[]> {
    return [...(await this.#catchUp()).live.values()];
  }

  /** The marks of rejected proposals, as of the latest `list`. */
  get rejected(): ReadonlySet<string> {
    return new Set(this.rejections.values().flatMap(({ marks }) => marks));
  }

  /** By the proposal's id, as of the latest `list`. */
  get rejections(): ReadonlyMap<string, Rejection> {
    return this.#copy.fold.rejections;
  }

  async closedAmong(ids: readonly string[]): Promise<string[]> {
    const { closed } = await this.#catchUp();
    return ids.filter((id) => closed.has(id));
  }

  /** Stores a proposal once, however often it is repeated, and never again after it was rejected. Returns what has its id. */
  async propose(proposal: Proposal): Promise<Proposal | undefined> {
    await this.#write({ ...proposal, type: "written", at: Date.now() });
    // Asked after the write: either the purge is seen here, or an erasure that follows it finds the proposal.
    const task = taskKeyOf(this.#tenant, proposal.basis?.task ?? "");
    if (task && (await this.#bus.threads.isPurged(task))) await this.#withdraw(proposal.id);
    const row = await this.#table.get(rowKey(proposal.id, "written"));
    return row?.type === "written" ? row : undefined;
  }

  async add(wording: Wording, { user, requestId }: { user?: string; requestId?: string } = {}): Promise<Memory> {
    const tidied = tidy(wording);
    const twin = (await this.list()).find((memory) => memory.user === user && saysTheSame(memory, tidied));
    if (twin) return isAccepted(twin) ? twin : this.accept(twin.id);
    const id = mintMemoryId("added", user ?? "", requestId || randomUUID());
    await this.propose({ id, ...tidied, user, replaces: [] });
    return this.#require(id);
  }

  /** Of proposals that replace the same memory, the one that is accepted last stands. */
  async accept(id: string, edit: Partial<Wording> = {}): Promise<Memory> {
    const before = await this.#require(id);
    const wording = reworded(before, edit);
    if (!isAccepted(before)) await this.#write({ type: "accepted", id, ...wording, at: await this.#timeFor(before) });
    const memory = await this.find(id);
    if (!memory) throw changed(id);
    if (!saysTheSame(memory, wording)) {
      const text = `Memory ${id} is accepted already, in other words. To change them, edit it.`;
      throw new CuebusError("conflict", "MEMORY_ALREADY_ACCEPTED", text);
    }
    await this.#closeRivals(memory);
    return memory;
  }

  /**
   * Other words make another memory, so that the old ones can be erased and follow-ups learn that they hold no more.
   * Its id follows from the old one: a repeat finds it, and of two edits at once the table lets one have it.
   * With `user`, a repeat finds only that user's, since whose a memory was is gone with it.
   */
  async edit(id: string, edit: Partial<Wording>, user?: string): Promise<Memory> {
    const nextId = mintMemoryId("edited", id);
    const before = await this.find(id);
    if (before) {
      if (!isAccepted(before)) {
        const text = `Memory ${id} is only proposed. Accept it, in the words that you want.`;
        throw new CuebusError("conflict", "MEMORY_NOT_ACCEPTED", text);
      }
      const wording = reworded(before, edit);
      if (saysTheSame(before, wording)) return before;
      const next = {
        id: nextId,
        ...wording,
        user: before.user,
        editedBasis: before.basis,
        replaces: lineageOf(before),
      };
      await this.#write({ type: "written", ...next, at: await this.#timeFor(before) });
    }
    const memory = (await this.#catchUp()).live.get(nextId);
    if (user !== undefined && memory?.user !== user) throw notFound(id);
    if (!memory) throw changed(id);
    await this.#closeRivals(memory);
    if (!saysTheSame(memory, reworded(before ?? memory, edit))) throw changed(id);
    return memory;
  }

  async reject(id: string): Promise<void> {
    const memory = await this.find(id);
    if (memory && isAccepted(memory)) {
      const text = `Memory ${id} is accepted already. To remove it, forget it.`;
      throw new CuebusError("conflict", "MEMORY_ALREADY_ACCEPTED", text);
    }
    await this.#close(id, memory && rejectionOf(memory));
  }

  async forget(id: string): Promise<void> {
    const memory = await this.find(id);
    // After a crash, what it replaced may still be stored, and would come back.
    if (memory && isAccepted(memory)) await this.#closeReplaced(memory);
    await this.#close(id, memory && !isAccepted(memory) ? rejectionOf(memory) : undefined);
  }

  /** Leaves only the id: no words, no digest of them and no name. */
  async erase(id: string): Promise<void> {
    await this.#table.delete(rowKey(id, "closed"), (row) => row.type === "closed" && row.marks !== undefined);
    await this.#close(id);
  }

  /** Those that were closed by a process which then crashed, and whose words are therefore still stored. */
  async finishClosing(): Promise<void> {
    const { closed } = await this.#catchUp();
    const rows = await Array.fromAsync(this.#table.rows());
    for (const { key, value } of rows) {
      if (value.type !== "closed" && closed.has(value.id)) await this.#table.delete(key);
    }
  }

  /** Now, but later than it and its rivals were accepted, whatever other replicas' clocks say. */
  async #timeFor(memory: Memory): Promise<number> {
    const earlier = [memory, ...rivalsOf(memory, await this.list())];
    return Math.max(Date.now(), ...earlier.map(({ acceptedAt = 0 }) => acceptedAt + 1));
  }

  /** Of two that are accepted at once, at least one sees the other here, and both would choose alike. */
  async #closeRivals(memory: Memory): Promise<void> {
    await this.#closeReplaced(memory);
    const all = [memory, ...rivalsOf(memory, await this.list())];
    all.sort((a, b) => (a.acceptedAt ?? 0) - (b.acceptedAt ?? 0) || (a.id < b.id ? -1 : 1));
    for (const { id } of all.slice(0, -1)) await this.#close(id);
  }

  async #closeReplaced({ replaces }: Memory): Promise<void> {
    for (const id of replaces) await this.#close(id);
  }

  async #withdraw(id: string): Promise<void> {
    const memory = await this.find(id);
    if (memory && !isAccepted(memory)) await this.#close(id);
  }

  async #catchUp(): Promise<MemoryFold> {
    const tenantPurge = this.#copy.sequence > 0 ? await this.#bus.threads.lastTenantPurge() : this.#copy.tenantPurge;
    if (tenantPurge !== this.#copy.tenantPurge) this.#copy = { fold: emptyFold(), sequence: 0, tenantPurge };
    const copy = this.#copy;
    for await (const { value, sequence } of this.#table.rows(copy.sequence)) {
      applyMemoryRow(copy.fold, value);
      copy.sequence = Math.max(copy.sequence, sequence);
    }
    return copy.fold;
  }

  /** Asks the stream's leader, as a change must. Undefined for a closed memory; it throws for one that never was. */
  async find(id: string): Promise<Memory | undefined> {
    const types = MemoryId.safeParse(id).success ? (["written", "accepted", "closed"] as const) : [];
    const fold = emptyFold();
    for (const type of types) {
      const row = await this.#table.get(rowKey(id, type));
      if (row) applyMemoryRow(fold, row);
    }
    if (!fold.live.has(id) && !fold.closed.has(id)) throw notFound(id);
    return fold.live.get(id);
  }

  async #require(id: string): Promise<Memory> {
    const memory = await this.find(id);
    if (!memory) throw notFound(id);
    return memory;
  }

  /** Words that are written while their memory is being closed are erased by whichever of the two comes last. */
  async #write(row: MemoryRow): Promise<void> {
    await this.#table.update(rowKey(row.id, row.type), (stored) => (stored ? undefined : row));
    if (!(await this.#table.get(rowKey(row.id, "closed")))) return;
    await this.#table.delete(rowKey(row.id, "written"));
    await this.#table.delete(rowKey(row.id, "accepted"));
  }

  #close(id: string, rejection?: Rejection): Promise<void> {
    return this.#write({ type: "closed", id, at: Date.now(), ...rejection });
  }
}

const rejectionOf = (memory: Memory): Rejection => ({
  marks: marksOf(memory),
  user: memory.user,
  task: memory.basis?.task,
});

const changed = (id: string): CuebusError =>
  new CuebusError("conflict", "MEMORY_CHANGED", `Memory ${id} has been edited, replaced or forgotten meanwhile.`);

function notFound(id: string): CuebusError {
  return new CuebusError("not_found", "MEMORY_NOT_FOUND", `There is no memory ${JSON.stringify(headOf(id, 64))}.`);
}

/** In characters, of which some take two units of a string. */
const isLonger = (text: string, chars: number): boolean => text.length > 2 * chars || [...text].length > chars;

const reworded = (
  memory: Memory,
  { text = memory.text, appliesWhen = memory.appliesWhen }: Partial<Wording>,
): Wording => tidy({ text, appliesWhen });

function tidy(wording: Wording): Wording {
  const text = oneLine(wording.text);
  const appliesWhen = oneLine(wording.appliesWhen);
  if (!text) throw new CuebusError("invalid", "MEMORY_EMPTY", "A memory needs some text.");
  if (isLonger(text, MAX_MEMORY_CHARS) || isLonger(appliesWhen, MAX_CONDITION_CHARS)) {
    const message =
      `A memory holds at most ${MAX_MEMORY_CHARS} characters, and ${MAX_CONDITION_CHARS} for when it applies. ` +
      "Longer texts belong in the knowledge base.";
    throw new CuebusError("invalid", "MEMORY_TOO_LONG", message);
  }
  return { text, appliesWhen };
}
