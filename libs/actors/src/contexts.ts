// Purging a context. An empty journal accepts a first append, so a tombstone is what tells late writers to give up.
import { CuebusError } from "@cuebus/system";
import { z } from "zod";
import { type ContextKey, subjectOf } from "./address.ts";
import { isStoreFull, persist } from "./persist.ts";
import { BLOBS, type Link, LOG, MAIL } from "./streams.ts";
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

export class Contexts {
  readonly #link: Link;

  constructor(link: Link) {
    this.#link = link;
  }

  /**
   * Removes a context's mail, timers, journals and blobs, and stops its actors. It can be repeated, and should be once,
   * some minutes later, for a blob that was on its way.
   */
  async purge(key: ContextKey): Promise<void> {
    const bury = (): Promise<number> =>
      this.#tombstones(key).update(key.context, (row) => (row ? undefined : { at: Date.now() }));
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

  async isPurged(key: ContextKey): Promise<boolean> {
    return (await this.#tombstones(key).get(key.context)) !== undefined;
  }

  /** Every tenant's purged contexts, by `key`, oldest first. */
  purged(): AsyncGenerator<Row<Tombstone>> {
    return new TableRows(this.#link, TOMBSTONES, undefined, Tombstone).rows();
  }

  /** Drops a tombstone, so that the context's name can be used again. Only for one that no process remembers. */
  async forget(key: ContextKey): Promise<void> {
    await this.#tombstones(key).delete(key.context);
  }

  /** Calls back when a context is purged. It can miss one, which the context's next append then finds out. */
  onPurge(listener: (key: ContextKey) => void): () => void {
    const subscription = this.#link.connection.subscribe(`${subjectOf("changed", TOMBSTONES)}.*.*`, {
      callback(error, message) {
        if (error || !message.headers) return;
        const [, , , tenant = "", context = ""] = message.subject.split(".");
        listener({ tenant, context });
      },
    });
    return () => subscription.unsubscribe();
  }

  async #erase({ tenant, context }: ContextKey): Promise<void> {
    const { connection, manager } = this.#link;
    const filters: [stream: string, filter: string][] = [
      [MAIL, `${subjectOf("timer", tenant, context)}.*`],
      [MAIL, `cuebus.mail.*.${tenant}.${context}.*.*`],
      [LOG, `${subjectOf("log", tenant, context)}.*.*`],
      [BLOBS, `${subjectOf("blob", tenant, context)}.*`],
    ];
    for (const [stream, filter] of filters) await persist(connection, () => manager.streams.purge(stream, { filter }));
  }

  #tombstones({ tenant }: ContextKey): Table<Tombstone> {
    return new Table(this.#link, TOMBSTONES, tenant, Tombstone);
  }
}
