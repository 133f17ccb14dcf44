// What the HTTP routes share.
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { status } from "@grpc/grpc-js";
import { detailsOf, type Failure, failureOf, malformed } from "../rpc/failure.ts";
import type { Arrival, Gate } from "../rpc/gate.ts";

/** As the Connect protocol has them. */
const HTTP_STATUSES: Partial<Record<status, number>> = {
  [status.INVALID_ARGUMENT]: 400,
  [status.FAILED_PRECONDITION]: 400,
  [status.UNAUTHENTICATED]: 401,
  [status.PERMISSION_DENIED]: 403,
  [status.NOT_FOUND]: 404,
  [status.RESOURCE_EXHAUSTED]: 429,
  [status.UNIMPLEMENTED]: 501,
  [status.UNAVAILABLE]: 503,
  [status.DEADLINE_EXCEEDED]: 504,
};

const HEADERS = new Map([
  ["cache-control", "no-store"],
  ["content-security-policy", "default-src 'none'; frame-ancestors 'none'; sandbox"],
  ["cross-origin-opener-policy", "same-origin"],
  ["cross-origin-resource-policy", "same-origin"],
  ["referrer-policy", "no-referrer"],
  ["x-content-type-options", "nosniff"],
]);

/** Proxies close a response that stays silent for long. */
const PING_MS = 15_000;

export const streamHead = (contentType: string) => ({ "content-type": contentType, "x-accel-buffering": "no" });

export const httpStatusOf = ({ code }: Failure): number => HTTP_STATUSES[code] ?? 500;

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  gate: Gate;
  arrival: Arrival;
}

/** What comes before and after every answer. */
export async function answering(
  request: IncomingMessage,
  response: ServerResponse,
  answer: () => Promise<void>,
): Promise<void> {
  response.setHeaders(HEADERS);
  try {
    await answer();
  } finally {
    // A client that is still sending reads no answer until it has finished. With no listener, Node may pause it again.
    request.unpipe().removeAllListeners("readable");
    request.on("data", () => {}).resume();
  }
}

/** For server-sent events, from when they begin until the response ends. */
export function keepAlive(response: ServerResponse): void {
  const timer = setInterval(() => {
    if (response.writableEnded || response.closed) clearInterval(timer);
    else if (response.headersSent && !response.writableNeedDrain) response.write(": ping\n\n");
  }, PING_MS).unref();
  response.once("close", () => clearInterval(timer));
}

export function arrivalOf(request: IncomingMessage, response: ServerResponse): Arrival {
  const gone = new AbortController();
  // The handler's own loading may have taken longer than the caller waited.
  if (response.closed) gone.abort();
  response.once("close", () => gone.abort());
  const header = (name: string): string | undefined => request.headers[name]?.toString();
  return { header, gone: gone.signal, timeoutMs: timeoutOf(header("connect-timeout-ms")) };
}

function timeoutOf(header: string | undefined): number | undefined {
  if (header === undefined) return undefined;
  if (!/^\d{1,10}$/.test(header)) throw malformed("`connect-timeout-ms` must be a number of up to ten digits");
  return Number(header);
}

/** Connect's form of an error. */
export function errorJson(failure: Failure): object {
  const { code, message } = failure;
  const details = detailsOf(failure).map(({ type, debug, value }) => {
    return { type, debug, value: Buffer.from(value).toString("base64").replace(/=+$/, "") };
  });
  return { code: status[code].toLowerCase(), message, details };
}

/** A body that has begun is broken off, so that it cannot pass for a whole one. */
export function sendError(response: ServerResponse, error: unknown): void {
  if (response.headersSent) {
    response.destroy();
    return;
  }
  const failure = failureOf(error);
  response.writeHead(httpStatusOf(failure), { ...failure.headers, "content-type": "application/json" });
  response.end(JSON.stringify(errorJson(failure)));
}

export async function send(response: ServerResponse, bytes: string | Uint8Array, signal: AbortSignal): Promise<void> {
  // A call that was ended from outside has had its last word.
  signal.throwIfAborted();
  if (!response.write(bytes)) await once(response, "drain", { signal });
}
