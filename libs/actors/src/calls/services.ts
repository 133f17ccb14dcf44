// Byte streams to any one replica of a named service.
import type { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { CuebusError } from "@cuebus/system";
import { type NatsConnection, RequestError } from "@nats-io/transport-node";
import { type ZodType, z } from "zod";
import { subjectOf } from "../address.ts";
import type { Link } from "../nats/link.ts";
import { PATIENCE_MS } from "../nats/persist.ts";
import { Channel } from "./channel.ts";

const MAX_HEADER_BYTES = 512 * 1024;
/** A frozen replica swallows its share of the calls. Asking again is safe, since no handler has begun. */
const OPEN_TIMEOUT_MS = 1_500;
const ASK_AGAIN_MS = 100;
/** On one server, a replica is out of sight only while it connects again. */
const RECONNECT_MS = 1_000;

export interface OpenOptions {
  signal?: AbortSignal | undefined;
  /** Its absence is the usual case, and is believed at once. */
  mayBeAbsent?: boolean | undefined;
}

export interface Service {
  /** Takes no more calls, gives the open ones `graceMs` to end, and cuts the rest. */
  stop(options?: { graceMs?: number }): Promise<void>;
}

export type StreamHandler<Header> = (header: Header, stream: Duplex) => void | Promise<void>;

export function parseRequest<Value>(name: string, schema: ZodType<Value>, value: unknown): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new CuebusError(
    "invalid",
    "BAD_REQUEST",
    `A request to ${name} is not valid: ${z.prettifyError(parsed.error)}`,
  );
}

export async function serveStream<Header>(
  connection: NatsConnection,
  name: string,
  schema: ZodType<Header>,
  handler: StreamHandler<Header>,
): Promise<Service> {
  const open = new Map<Channel, Promise<unknown>>();

  function accept(peer: string): Channel {
    const channel: Channel = new Channel(connection, async (header) => {
      try {
        await handler(parseRequest(name, schema, header), channel);
      } catch (error) {
        channel.destroy(error instanceof Error ? error : new Error(String(error)));
      }
    });
    channel.connect(peer);
    const closed = new Promise((resolve) => channel.once("close", resolve)).then(() => open.delete(channel));
    open.set(channel, closed);
    return channel;
  }

  const subscription = connection.subscribe(subjectOf("service", name), {
    queue: "replicas",
    callback: (error, message) => void (error || message.respond(accept(message.string()).inbox)),
  });
  await connection.flush();

  const within = (ms: number, work: Promise<unknown>): Promise<unknown> =>
    Promise.race([work.catch(() => {}), sleep(ms, 0, { ref: false })]);
  return {
    async stop({ graceMs = 0 } = {}) {
      if (!subscription.isClosed()) await within(OPEN_TIMEOUT_MS, subscription.drain());
      await within(graceMs, Promise.all(open.values()));
      const stopping = new CuebusError("unavailable", "PEER_LOST", `The replica that served ${name} has stopped.`);
      for (const channel of open.keys()) channel.destroy(stopping);
      await within(OPEN_TIMEOUT_MS, connection.flush());
    },
  };
}

/** NATS also says that nobody listens while the replicas are beyond a broken route, so that is believed only if it lasts. */
export async function openStream(
  { connection, isReplicated }: Link,
  name: string,
  header: unknown,
  { signal, mayBeAbsent }: OpenOptions = {},
): Promise<Duplex> {
  const subject = subjectOf("service", name);
  const json = Buffer.from(JSON.stringify(header ?? null));
  if (json.length > MAX_HEADER_BYTES) {
    throw new CuebusError(
      "too_large",
      "HEADER_TOO_LARGE",
      `A stream's header holds at most ${MAX_HEADER_BYTES} bytes.`,
    );
  }
  const began = performance.now();
  const patienceIfAbsentMs = mayBeAbsent ? 0 : isReplicated ? PATIENCE_MS : RECONNECT_MS;
  while (!connection.isClosed()) {
    signal?.throwIfAborted();
    const channel = new Channel(connection);
    const { promise: aborted, reject } = Promise.withResolvers<never>();
    const abort = (): void => {
      channel.destroy(signal?.reason);
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", abort);
    channel.once("close", () => signal?.removeEventListener("abort", abort));
    try {
      const accepted = connection.request(subject, channel.inbox, { timeout: OPEN_TIMEOUT_MS });
      const peer = (await Promise.race([accepted, aborted])).string();
      signal?.throwIfAborted();
      channel.connect(peer, json);
      return channel;
    } catch (error) {
      channel.destroy();
      signal?.throwIfAborted();
      const waitedMs = performance.now() - began;
      if (error instanceof RequestError && error.isNoResponders() && waitedMs >= patienceIfAbsentMs) {
        throw new CuebusError("unavailable", "NO_SERVICE", `No running process serves ${name}.`);
      }
      if (waitedMs >= PATIENCE_MS) break;
      await sleep(ASK_AGAIN_MS);
    }
  }
  signal?.throwIfAborted();
  throw new CuebusError("unavailable", "SERVICE_TIMEOUT", `No replica of ${name} could be reached.`);
}
