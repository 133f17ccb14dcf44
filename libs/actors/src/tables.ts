import type { ZodType } from "zod";
import { subjectOf } from "./address.ts";
import { readStream } from "./direct-read.ts";
import { parseJson } from "./envelope.ts";
import { persist } from "./persist.ts";
import { type Link, TABLES } from "./streams.ts";

export interface Row<Value> {
  key: string;
  value: Value;
  /** Rises with every write to any table. */
  sequence: number;
}

/** The latest value for each of a tenant's keys: settings, and indexes over journals. Values stay well under 1 MB. */
export class Table<Value> {
  readonly #link: Link;
  readonly #prefix: [name: string, tenant: string];
  readonly #schema: ZodType<Value>;

  constructor(link: Link, name: string, tenant: string, schema: ZodType<Value>) {
    this.#link = link;
    this.#prefix = [name, tenant];
    this.#schema = schema;
  }

  async get(key: string): Promise<Value | undefined> {
    const stored = await persist(this.#link.connection, () => this.#latest(key));
    return stored ? this.#parse(stored.data) : undefined;
  }

  /** Writes what `change` makes of the current value, unless that is undefined. It may be called more than once. */
  async update(key: string, change: (current: Value | undefined) => Value | undefined): Promise<void> {
    await persist(this.#link.connection, async () => {
      const stored = await this.#latest(key);
      const next = change(stored ? this.#parse(stored.data) : undefined);
      if (next === undefined) return;
      const options = { expect: { lastSubjectSequence: stored?.seq ?? 0 } };
      await this.#link.jetstream.publish(this.#subject(key), JSON.stringify(next), options);
    });
  }

  /** The rows last written after a sequence, oldest first. A key that is rewritten meanwhile can come twice. */
  async *rows(after = 0): AsyncGenerator<Row<Value>> {
    const prefix = subjectOf("table", ...this.#prefix);
    for await (const { subject, sequence, data } of readStream(this.#link.connection, TABLES, `${prefix}.*`, after)) {
      yield { key: subject.slice(prefix.length + 1), value: this.#parse(data), sequence };
    }
  }

  #latest(key: string): Promise<{ seq: number; data: Uint8Array } | null> {
    return this.#link.manager.streams.getMessage(TABLES, { last_by_subj: this.#subject(key) });
  }

  #subject(key: string): string {
    return subjectOf("table", ...this.#prefix, key);
  }

  #parse(data: Uint8Array): Value {
    return this.#schema.parse(parseJson(data));
  }
}
