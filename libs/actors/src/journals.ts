import { type ActorKey, journalSubject, type TaskKey } from "./address.ts";
import { Blobs } from "./blobs.ts";
import { readStream } from "./direct-read.ts";
import { Doorbell } from "./doorbell.ts";
import { seal, unseal } from "./envelope.ts";
import { JournalRecord } from "./record.ts";
import { type Link, LOG } from "./streams.ts";

/** Announcements are not stored, so a listener also looks now and then for what a lost connection hid. */
const LOOK_AGAIN_MS = 5_000;
const LAGGING_REPLICA_MS = 20;

/** One actor's journal or, with no actor, all the journals of a task in the order they were written. */
export type JournalKey = TaskKey & { actor?: string };

export interface StoredRecord extends JournalRecord {
  /** Rises through all journals, so it orders the records of a task's actors. */
  sequence: number;
  actor: string;
}

export class Journals {
  readonly #link: Link;

  constructor(link: Link) {
    this.#link = link;
  }

  /** The records after a sequence. On a cluster the very newest may be missing. */
  async *read(key: JournalKey, after = 0): AsyncGenerator<StoredRecord> {
    const blobs = new Blobs(this.#link, key);
    const messages = readStream(this.#link.connection, LOG, journalSubject("log", key), after);
    for await (const { sequence, subject, data } of messages) {
      const actor = subject.slice(subject.lastIndexOf(".") + 1);
      yield { ...JournalRecord.parse(await unseal(data, blobs)), sequence, actor };
    }
  }

  /** An actor's records up to one that is known to exist, waiting for a replica that lags. */
  async *readThrough(key: ActorKey, sequence: number): AsyncGenerator<StoredRecord> {
    if (sequence === 0) return;
    const patience = AbortSignal.timeout(6 * LOOK_AGAIN_MS);
    for await (const record of this.follow(key, 0, patience, sequence)) {
      if (record.sequence <= sequence) yield record;
      if (record.sequence >= sequence) return;
    }
    throw new Error(`The journal of ${key.task}/${key.actor} ends before ${sequence}.`);
  }

  /**
   * The records after a sequence, then each new one, until `signal` aborts and none is left to read.
   * It reads only as fast as it is iterated.
   */
  async *follow(key: JournalKey, after: number, signal: AbortSignal, expected = 0): AsyncGenerator<StoredRecord> {
    const doorbell = new Doorbell();
    let newest = expected;
    const stop = this.listen(key, (sequence = 0) => {
      newest = Math.max(newest, sequence);
      doorbell.ring();
    });
    try {
      for (let last = after; !signal.aborted; ) {
        const due = newest;
        for await (const record of this.read(key, last)) {
          last = record.sequence;
          yield record;
        }
        await doorbell.wait({ signal, ms: last < due ? LAGGING_REPLICA_MS : undefined });
      }
    } finally {
      stop();
    }
  }

  /** Calls back with the sequence of each new record, and now and then with none. */
  listen(key: JournalKey, onAppend: (sequence?: number) => void): () => void {
    const subscription = this.#link.connection.subscribe(journalSubject("live", key), {
      callback: (error, message) => onAppend(error ? undefined : Number(message.headers?.get("Nats-Sequence"))),
    });
    const timer = setInterval(() => onAppend(), LOOK_AGAIN_MS).unref();
    return () => {
      clearInterval(timer);
      subscription.unsubscribe();
    };
  }

  /** One compare-and-set append. It throws if the journal no longer ends at `head`, and may land even if it throws. */
  async append(key: ActorKey, head: number, json: string): Promise<number> {
    const data = await seal(json, new Blobs(this.#link, key));
    const options = { expect: { lastSubjectSequence: head } };
    return (await this.#link.jetstream.publish(journalSubject("log", key), data, options)).seq;
  }
}
