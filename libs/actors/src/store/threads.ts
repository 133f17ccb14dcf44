// Purging a thread. An empty journal accepts a first append, so a tombstone is what tells late writers to give up.
import { CuebusError } from "@cuebus/system";
import { z } from "zod";
import { subjectOf, type ThreadKey } from "../address.ts";
import type { Link } from "../nats/link.ts";
import { isStoreFull, persist } from "../nats/persist.ts";
import { BLOBS, LOG, MAIL } from "../nats/stream-rules.ts";
import { type Row, TableRows } from "./table-rows.ts";
import { Table } from "./tables.ts";

const TOMBSTONES = "purged";

const Tombstone = z.object({ at: z.number() });
type Tombstone = z.infer<typeof Tombstone>;

export class PurgedError extends CuebusError {
  constructor() {
    super("not_found", "CONTEXT_PURGED", "The task has been deleted.");
  }
}

export class Threads {
  readonly #link: Link;

  constructor(link: Link) {
    this.#link = link;
  }

  /**
   * Removes a thread's mail, timers, journals and blobs, and stops its actors. It can be repeated, and should be once,
   * some minutes later, for a blob that was on its way.
   */
  async purge(key: ThreadKey): Promise<void> {
    const bury = (): Promise<number> =>
      this.#tombstones(key).update(key.thread, (row) => (row ? undefined : { at: Date.now() }));
    try {
      await bury();
    } catch (error) {
      if (!isStoreFull(error)) throw error;
      // Deleting is how a person makes room, so it must work without any.
      await this.#erase(key);
      await bury();
    }
    await this.#erase(key);
  }

  async isPurged(key: ThreadKey): Promise<boolean> {
    return (await this.#tombstones(key).get(key.thread)) !== undefined;
  }

  /** Every tenant's purged threads, by `key`, oldest first. */
  purged(): AsyncGenerator<Row<Tombstone>> {
    return new TableRows(this.#link, TOMBSTONES, undefined, Tombstone).rows();
  }

  /** Drops a tombstone, so that the thread's name can be used again. Only for one that no process remembers. */
  async forget(key: ThreadKey): Promise<void> {
    await this.#tombstones(key).delete(key.thread);
  }

  /** Calls back when a thread is purged. It can miss one, which the thread's next append then finds out. */
  onPurge(listener: (key: ThreadKey) => void): () => void {
    const subscription = this.#link.connection.subscribe(`${subjectOf("changed", TOMBSTONES)}.*.*`, {
      callback(error, message) {
        if (error || !message.headers) return;
        const [, , , tenant = "", thread = ""] = message.subject.split(".");
        listener({ tenant, thread });
      },
    });
    return () => subscription.unsubscribe();
  }

  async #erase({ tenant, thread }: ThreadKey): Promise<void> {
    const { connection, manager } = this.#link;
    const filters: [stream: string, filter: string][] = [
      [MAIL, `${subjectOf("timer", tenant, thread)}.*`],
      [MAIL, `cuebus.mail.*.${tenant}.${thread}.*.*`],
      [LOG, `${subjectOf("log", tenant, thread)}.*.*`],
      [BLOBS, `${subjectOf("blob", tenant, thread)}.*`],
    ];
    for (const [stream, filter] of filters) await persist(connection, () => manager.streams.purge(stream, { filter }));
  }

  #tombstones({ tenant }: ThreadKey): Table<Tombstone> {
    return new Table(this.#link, TOMBSTONES, tenant, Tombstone);
  }
}
