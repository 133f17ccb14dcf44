// Reading a stream by batched direct get. The client library's own iterator leaks a subscription for each call.
import { JetStreamError } from "@nats-io/jetstream";
import { createInbox, type NatsConnection } from "@nats-io/transport-node";
import { type Headers, headersOf } from "./headers.ts";
import { persist, REQUEST_TIMEOUT_MS } from "./persist.ts";
import type { Wire } from "./wire.ts";

/** In place of a sequence to read through: all that was stored before the read began. */
export const LATEST = Number.POSITIVE_INFINITY;

const PAGE = { batch: 1_000, max_bytes: 2 << 20 };
const END_OF_PAGE = "204";
const NOTHING_FOUND = "404";

export interface StoredMessage {
  sequence: number;
  subject: string;
  data: Uint8Array;
  headers?: Headers | undefined;
}

interface Page {
  messages: StoredMessage[];
  left: number;
}

/**
 * The messages on a subject after a sequence, in order and with no gap, at least `through` another.
 * Any replica answers a direct get, however far it lags, so its silence proves nothing. Nobody waits for it:
 * what it lacks comes from the stream's leader, whose "no more" is final.
 * With `batch`, for a caller that soon stops, it fetches that many at a time and none ahead.
 */
export async function* readStream(
  link: Wire,
  stream: string,
  subject: string,
  after: number,
  through: number,
  batch?: number,
): AsyncGenerator<StoredMessage> {
  for (let last = after; ; ) {
    for await (const message of readReplica(link.connection, stream, subject, last, batch)) {
      last = message.sequence;
      yield message;
    }
    if (last >= through || !link.isReplicated) return;
    const next = await askLeader(link, stream, subject, last, through);
    if (!next) return;
    last = next.sequence;
    yield next;
  }
}

function askLeader(
  { connection, manager }: Wire,
  stream: string,
  subject: string,
  after: number,
  through: number,
): Promise<StoredMessage | undefined> {
  return persist(connection, async () => {
    // A leader that is cut off answers for some seconds after it has been replaced.
    if (through !== LATEST && (await manager.streams.info(stream)).state.last_seq < through) {
      throw new JetStreamError(`${stream} ends before ${through}`);
    }
    const query = { seq: after + 1, next_by_subj: subject };
    const found = await manager.streams.getMessage(stream, query);
    return found ? { sequence: found.seq, subject: found.subject, data: found.data, headers: found.header } : undefined;
  });
}

async function* readReplica(
  connection: NatsConnection,
  stream: string,
  subject: string,
  after: number,
  batch: number | undefined,
): AsyncGenerator<StoredMessage> {
  const size = batch ? { ...PAGE, batch } : PAGE;
  const fetchAfter = (last: number): Promise<Page> =>
    persist(connection, () => readPage(connection, stream, subject, last, size));
  let last = after;
  for (let next: Promise<Page> | undefined = fetchAfter(last); next; ) {
    const { messages, left }: Page = await next;
    last = messages.at(-1)?.sequence ?? last;
    // The server gathers the next page while the caller works through this one, which may be the last that it wants.
    next = left > 0 && !batch ? fetchAfter(last) : undefined;
    next?.catch(() => {});
    yield* messages;
    if (left > 0) next ??= fetchAfter(last);
  }
}

/** How many messages a subject holds, by the word of any replica. */
export async function countMessages(connection: NatsConnection, stream: string, subject: string): Promise<number> {
  const { messages, left } = await persist(connection, () => readPage(connection, stream, subject, 0, { batch: 1 }));
  return messages.length + left;
}

async function readPage(
  connection: NatsConnection,
  stream: string,
  subject: string,
  after: number,
  size: { batch: number },
): Promise<Page> {
  const messages: StoredMessage[] = [];
  const { promise: left, resolve, reject } = Promise.withResolvers<number>();
  const replies = connection.subscribe(createInbox(), {
    callback(error, reply) {
      const headers = !error && headersOf(reply);
      if (!headers) return reject(error ?? new JetStreamError(`reading ${stream}: no headers`));
      const { status } = headers;
      if (status.startsWith(END_OF_PAGE)) return resolve(Number(headers.get("Nats-Num-Pending")));
      if (status.startsWith(NOTHING_FOUND)) return resolve(0);
      if (status) return reject(new JetStreamError(`reading ${stream}: ${status}`));
      const previous = messages.at(-1);
      if (previous && Number(headers.get("Nats-Last-Sequence")) !== previous.sequence) {
        return reject(new JetStreamError(`reading ${stream}: a reply was lost`));
      }
      const sequence = Number(headers.get("Nats-Sequence"));
      messages.push({ sequence, subject: headers.get("Nats-Subject"), data: reply.data, headers });
    },
  });
  const deadline = setTimeout(() => reject(new JetStreamError(`reading ${stream}: timed out`)), REQUEST_TIMEOUT_MS);
  try {
    const request = JSON.stringify({ seq: after + 1, next_by_subj: subject, ...size });
    connection.publish(`$JS.API.DIRECT.GET.${stream}`, request, { reply: replies.getSubject() });
    return { messages, left: await left };
  } finally {
    clearTimeout(deadline);
    replies.unsubscribe();
  }
}
