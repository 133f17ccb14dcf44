// Request and reply: one JSON value each way over a stream, which brings large values, cancelling and a sign of life.
import type { Duplex } from "node:stream";
import { CuebusError, readAll } from "@cuebus/system";
import type { NatsConnection } from "@nats-io/transport-node";
import { type ZodType, z } from "zod";
import { parseJson } from "../json.ts";
import type { Link } from "../nats/link.ts";
import { type OpenOptions, openStream, parseRequest, type Service, serveStream } from "./services.ts";

const DEFAULT_TIMEOUT_MS = 60_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const MAX_VALUE_BYTES = 256 * 1024 * 1024;

/** Lets `undefined` cross too. */
const Wrapped = z.object({ value: z.unknown().optional() });

export interface AskOptions extends OpenOptions {
  /** A minute by default. With `Infinity`, only a vanished peer or `signal` ends the wait. */
  timeoutMs?: number | undefined;
}

/** `signal` aborts when the asker has left. */
export type RequestHandler<Request> = (request: Request, signal: AbortSignal) => unknown;

export function serve<Request>(
  connection: NatsConnection,
  name: string,
  schema: ZodType<Request>,
  handler: RequestHandler<Request>,
): Promise<Service> {
  return serveStream(connection, name, z.null(), async (_header, stream) => {
    const left = new AbortController();
    stream.once("close", () => stream.writableEnded || left.abort());
    const request = parseRequest(name, schema, await readValue(stream));
    stream.end(JSON.stringify({ value: await handler(request, left.signal) }));
  });
}

export async function ask<Response>(
  link: Link,
  name: string,
  request: unknown,
  schema: ZodType<Response>,
  { signal, mayBeAbsent, timeoutMs = DEFAULT_TIMEOUT_MS }: AskOptions = {},
): Promise<Response> {
  const json = JSON.stringify({ value: request });
  const late = new AbortController();
  const timer = setTimeout(
    () => late.abort(new CuebusError("unavailable", "SERVICE_TIMEOUT", `${name} gave no answer in ${timeoutMs} ms.`)),
    Math.min(timeoutMs, LONGEST_TIMER_MS),
  );
  let stream: Duplex | undefined;
  try {
    const either = AbortSignal.any(signal ? [signal, late.signal] : [late.signal]);
    stream = await openStream(link, name, null, { signal: either, mayBeAbsent });
    stream.end(json);
    return schema.parse(await readValue(stream));
  } finally {
    clearTimeout(timer);
    stream?.destroy();
  }
}

async function readValue(stream: Duplex): Promise<unknown> {
  const tooLarge = (): Error =>
    new CuebusError("too_large", "VALUE_TOO_LARGE", "A request or its answer holds at most 256 MiB.");
  const bytes = await readAll(stream.iterator({ destroyOnReturn: false }), MAX_VALUE_BYTES, tooLarge);
  return Wrapped.parse(parseJson(bytes)).value;
}
