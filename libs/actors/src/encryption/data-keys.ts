// JetStream leaves purged, acknowledged and replaced messages in its files, and to overwrite one it rewrites a whole
// block. So text is stored encrypted, under keys that are written once, and deleting overwrites only the key.
import { LRUCache } from "lru-cache";
import { subjectOf, type TaskKey } from "../address.ts";
import { persist } from "../nats/persist.ts";
import { LATEST, readStream, type StoredMessage } from "../nats/read.ts";
import { overwrite } from "../nats/remove.ts";
import { storeOnce } from "../nats/store-once.ts";
import { TABLES } from "../nats/stream-rules.ts";
import type { Wire } from "../nats/wire.ts";
import { type DataKey, decrypt, encrypt, labelOf, newKey, readKey, writeKey } from "./cipher.ts";
import type { OlderReplicas } from "./older-replicas.ts";

/** The time limit is for a replica that did not hear of a key's end. */
const CACHE = { max: 20_000, ttl: 10 * 60_000 };
const READ_AHEAD = 1_000;
const DESTROYED = "cuebus.destroyed";

/** A tenant's key encrypts its other keys, so that they can all be destroyed at once. */
const KINDS = ["tenant", "task", "blob", "row"] as const;

/** The subject of a key. */
export function keyPlace(kind: (typeof KINDS)[number], tenant: string, ...name: string[]): string {
  return subjectOf("table", `${kind}-keys`, tenant, ...name);
}

export const KEY_FILTERS = KINDS.map((kind) => `${subjectOf("table", `${kind}-keys`)}.>`);

export const isKeyPlace = (subject: string): boolean =>
  KEY_FILTERS.some((filter) => subject.startsWith(filter.slice(0, -1)));

export const taskKeyPlace = ({ tenant, thread, task }: TaskKey): string => keyPlace("task", tenant, thread, task);

export const tenantKeyPlace = (tenant: string): string => keyPlace("tenant", tenant, "key");

const parentOf = (place: string): string => tenantKeyPlace(place.split(".")[3] ?? "");

export class DataKeys {
  readonly #wire: Wire;
  readonly #older: OlderReplicas;
  readonly #cache = new LRUCache<string, DataKey>(CACHE);

  constructor(wire: Wire, older: OlderReplicas) {
    this.#wire = wire;
    this.#older = older;
    wire.connection.subscribe(DESTROYED, {
      callback: (error, message) => void (error || this.#forget(message.string())),
    });
  }

  /** Whether what is new is encrypted. */
  get isOn(): boolean {
    return !this.#older.arePresent;
  }

  /** Under the key at a place, which is made if there is none. */
  async encrypt(place: string, clear: Uint8Array, hint?: string): Promise<Uint8Array> {
    return this.isOn ? encrypt(this.#cache.get(place) ?? (await this.make(place)), clear, hint) : clear;
  }

  /** Undefined once its key has been destroyed. What was stored in the clear comes back as it is. */
  async decrypt(place: string, data: Uint8Array): Promise<Uint8Array | undefined> {
    const label = labelOf(data);
    if (!label) return data;
    const key = await this.withId(place, label.keyId);
    return key && decrypt(key, data);
  }

  async withId(place: string, id: string): Promise<DataKey | undefined> {
    if (this.has(place, id)) return this.#cache.get(place);
    let key = await this.read(place);
    // A leader that has just been replaced may have answered, and to miss a key is to take data for deleted.
    if (!key && this.#wire.isReplicated) {
      for await (const stored of readStream(this.#wire, TABLES, place, 0, LATEST)) key = await this.#open(stored);
    }
    return key?.id === id ? key : undefined;
  }

  has(place: string, id: string): boolean {
    return this.#cache.get(place)?.id === id;
  }

  async find(place: string): Promise<DataKey | undefined> {
    return this.#cache.get(place) ?? this.read(place);
  }

  /** By the word of the stream's leader, whatever is cached. */
  async read(place: string): Promise<DataKey | undefined> {
    const stored = await this.#stored(place);
    if (!stored) this.#cache.delete(place);
    return stored && this.#open(stored);
  }

  /** Of two that are made at once, both get the one that was stored first. */
  async make(place: string, key = newKey()): Promise<DataKey> {
    const parentPlace = parentOf(place);
    for (;;) {
      // Not from the cache: the tenant may have been erased, and made again.
      const parent =
        place === parentPlace ? undefined : ((await this.read(parentPlace)) ?? (await this.make(parentPlace)));
      const data = parent ? encrypt(parent, writeKey(key)) : writeKey(key);
      if (await storeOnce(this.#wire, place, data)) return this.#keep(place, key);
      const stored = await this.#stored(place);
      const found = stored && (await this.#open(stored));
      if (found) return found;
      // It outlived its tenant's key, and opens nothing.
      if (stored) await overwrite(this.#wire, TABLES, stored.sequence);
    }
  }

  /** Caches the keys that were made after the one at a place, which the next rows of a table mostly need. */
  async readAhead(place: string, ofEveryTenant: boolean): Promise<void> {
    const filter = [...place.split(".", ofEveryTenant ? 3 : 4), ">"].join(".");
    const first = await this.#stored(place);
    if (!first) return;
    let left = READ_AHEAD;
    for await (const stored of readStream(this.#wire, TABLES, filter, first.sequence - 1, 0, READ_AHEAD)) {
      if (!this.#cache.has(stored.subject)) await this.#open(stored);
      if (--left === 0) return;
    }
  }

  /** The key at a place, or all that match a filter. It needs no room in the store. */
  async destroy(filter: string): Promise<void> {
    for await (const { subject, sequence } of readStream(this.#wire, TABLES, filter, 0, LATEST)) {
      await overwrite(this.#wire, TABLES, sequence);
      this.#forget(subject);
      this.#wire.connection.publish(DESTROYED, subject);
    }
  }

  /** For when the streams have been replaced. */
  forgetAll(): void {
    this.#cache.clear();
  }

  #forget(place: string): void {
    if (place !== parentOf(place)) return void this.#cache.delete(place);
    for (const known of [...this.#cache.keys()]) if (parentOf(known) === place) this.#cache.delete(known);
  }

  async #stored(subject: string): Promise<StoredMessage | undefined> {
    const { connection, manager } = this.#wire;
    const found = await persist(connection, () => manager.streams.getMessage(TABLES, { last_by_subj: subject }));
    return found ? { subject, sequence: found.seq, data: found.data } : undefined;
  }

  async #open({ subject, data }: StoredMessage): Promise<DataKey | undefined> {
    const bytes = subject === parentOf(subject) ? data : await this.decrypt(parentOf(subject), data);
    return bytes && this.#keep(subject, readKey(bytes));
  }

  #keep(place: string, key: DataKey): DataKey {
    this.#cache.set(place, key);
    return key;
  }
}
