// The server's own snapshot of a stream, which keeps sequence numbers. The client library does not cover it.
import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { CuebusError } from "@cuebus/system";
import { createInbox, type Msg, type NatsConnection } from "@nats-io/transport-node";
import { z } from "zod";

const CHUNK_BYTES = 128 * 1024;
const SILENCE_MS = 60_000;
/** The last answer comes when the server has unpacked the whole stream. */
const UNPACK_MS = 60 * 60_000;
const END_OF_SNAPSHOT = 204;

/** What the server wants back, with the snapshot, to restore a stream. */
export const StreamHead = z.object({
  config: z.looseObject({ name: z.string() }),
  state: z.looseObject({ bytes: z.int() }),
});
export type StreamHead = z.infer<typeof StreamHead>;

const Refusal = z.object({ error: z.object({ description: z.string() }) });

function failed(stream: string, cause: string): CuebusError {
  return new CuebusError("unavailable", "SNAPSHOT_FAILED", `NATS could not copy the stream ${stream}: ${cause}`);
}

function answerOf(stream: string, message: Msg): unknown {
  if (message.data.length === 0) return undefined;
  const answer: unknown = message.string().startsWith("{")
    ? message.json()
    : { error: { description: message.string() } };
  const refusal = Refusal.safeParse(answer);
  if (refusal.success) throw failed(stream, refusal.data.error.description);
  return answer;
}

export async function saveSnapshot(connection: NatsConnection, stream: string, path: string): Promise<StreamHead> {
  const inbox = connection.subscribe(createInbox());
  const silence = setTimeout(() => inbox.unsubscribe(), SILENCE_MS);
  const file = await open(path, "w", 0o600);
  try {
    // Without consumers: their leases mean nothing once the workers that held them are gone.
    const request = JSON.stringify({
      deliver_subject: inbox.getSubject(),
      no_consumers: true,
      chunk_size: CHUNK_BYTES,
    });
    const answer = await connection.request(`$JS.API.STREAM.SNAPSHOT.${stream}`, request, { timeout: SILENCE_MS });
    const head = StreamHead.parse(answerOf(stream, answer));
    for await (const chunk of inbox) {
      silence.refresh();
      if (chunk.data.length === 0) {
        const { code = END_OF_SNAPSHOT, description = "" } = chunk.headers ?? {};
        if (code !== END_OF_SNAPSHOT) throw failed(stream, `${code} ${description}`);
        await file.sync();
        return head;
      }
      await file.appendFile(chunk.data);
      chunk.respond();
    }
    throw failed(stream, "the server stopped sending");
  } finally {
    clearTimeout(silence);
    inbox.unsubscribe();
    await file.close();
  }
}

/** The stream must not exist. */
export async function loadSnapshot(connection: NatsConnection, head: StreamHead, path: string): Promise<void> {
  const stream = head.config.name;
  const send = async (subject: string, data: string | Uint8Array, timeout = SILENCE_MS): Promise<unknown> =>
    answerOf(stream, await connection.request(subject, data, { timeout }));
  const { deliver_subject: subject } = z
    .object({ deliver_subject: z.string() })
    .parse(await send(`$JS.API.STREAM.RESTORE.${stream}`, JSON.stringify(head)));
  for await (const chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES })) await send(subject, chunk);
  await send(subject, "", UNPACK_MS);
}
