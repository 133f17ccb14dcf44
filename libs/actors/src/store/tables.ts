import { randomUUID } from "node:crypto";
import { CuebusError } from "@cuebus/system";
import type { StoredMsg } from "@nats-io/jetstream";
import { headers } from "@nats-io/transport-node";
import type { ZodType } from "zod";
import { subjectOf } from "../address.ts";
import { readJson } from "../journal/unreadable.ts";
import type { Link } from "../nats/link.ts";
import { persist } from "../nats/persist.ts";
import { TABLES } from "../nats/stream-rules.ts";
import { changeSubject, TableRows } from "./table-rows.ts";

const MAX_ROW_BYTES = 900 * 1024;
const WRITE_ID = "Cuebus-Write";

/** The latest value for each of a tenant's keys: settings, and indexes over journals. */
export class Table<Value> extends TableRows<Value> {
  readonly #link: Link;
  readonly #prefix: [name: string, tenant: string];
  readonly #schema: ZodType<Value>;

  constructor(link: Link, name: string, tenant: string, schema: ZodType<Value>) {
    super(link, name, tenant, schema);
    this.#link = link;
    this.#prefix = [name, tenant];
    this.#schema = schema;
  }

  async get(key: string): Promise<Value | undefined> {
    const subject = this.#subject(key);
    const stored = await persist(this.#link.connection, () => this.#latest(subject));
    return stored ? this.#parse(stored) : undefined;
  }

  /**
   * Writes what `change` makes of the current value, unless that is undefined. It may be called more than once.
   * Returns the row's sequence as it then stands, or 0 if there is no row.
   */
  async update(key: string, change: (current: Value | undefined) => Value | undefined): Promise<number> {
    const subject = this.#subject(key);
    const writeId = randomUUID();
    return persist(this.#link.connection, async () => {
      const stored = await this.#latest(subject);
      // A write that timed out may have landed.
      if (stored?.header?.get(WRITE_ID) === writeId) return stored.seq;
      const next = change(stored ? this.#parse(stored) : undefined);
      if (next === undefined) return stored?.seq ?? 0;
      const json = Buffer.from(JSON.stringify(next));
      if (json.length > MAX_ROW_BYTES) {
        throw new CuebusError("too_large", "ROW_TOO_LARGE", `An entry of ${this.#prefix[0]} holds at most 900 KiB.`);
      }
      const options = { expect: { lastSubjectSequence: stored?.seq ?? 0 }, headers: headers() };
      options.headers.set(WRITE_ID, writeId);
      return (await this.#link.jetstream.publish(subject, json, options)).seq;
    });
  }

  /** Removes a row and overwrites its bytes in the store. False if there is none, or `when` declines it. */
  async delete(key: string, when: (current: Value) => boolean = () => true): Promise<boolean> {
    const { connection, manager } = this.#link;
    const subject = this.#subject(key);
    let tried = false;
    const deleted = await persist(connection, async () => {
      const stored = await this.#latest(subject);
      if (!stored) return tried;
      if (!when(this.#parse(stored))) return false;
      tried = true;
      // This fails if the row has been rewritten since, and the new value is then looked at.
      return manager.streams.deleteMessage(TABLES, stored.seq, true);
    });
    if (deleted) connection.publish(changeSubject(subject));
    return deleted;
  }

  #latest(subject: string): Promise<StoredMsg | null> {
    return this.#link.manager.streams.getMessage(TABLES, { last_by_subj: subject });
  }

  #subject(key: string): string {
    return subjectOf("table", ...this.#prefix, key);
  }

  #parse({ data }: StoredMsg): Value {
    return readJson(`an entry of ${this.#prefix[0]}`, this.#schema, data);
  }
}
