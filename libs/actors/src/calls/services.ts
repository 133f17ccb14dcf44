// Byte streams to any one replica of a named service.
import type { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { CuebusError } from "@cuebus/system";
import { type NatsConnection, RequestError } from "@nats-io/transport-node";
import { type ZodType, z } from "zod";
import { subjectOf } from "../address.ts";
import { Channel } from "./channel.ts";

const MAX_HEADER_BYTES = 512 * 1024;
/** A frozen replica swallows its share of the calls. Asking again is safe, since no handler has begun. */
const OPEN_TIMEOUT_MS = 1_500;
const OPEN_TRIES = 20;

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

export async function openStream(
  connection: NatsConnection,
  name: string,
  header: unknown,
  signal?: AbortSignal,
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
  for (let tries = 0; tries < OPEN_TRIES && !connection.isClosed(); tries++) {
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
      if (error instanceof RequestError && error.isNoResponders()) {
        throw new CuebusError("unavailable", "NO_SERVICE", `No running process serves ${name}.`);
      }
    }
  }
  signal?.throwIfAborted();
  throw new CuebusError("unavailable", "SERVICE_TIMEOUT", `No replica of ${name} could be reached.`);
}
