// What the HTTP routes share.
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Readable } from "node:stream";
import { type Code, ConnectError } from "@connectrpc/connect";
import { codeToHttpStatus, errorToJson } from "@connectrpc/connect/protocol-connect";
import { CuebusError, readAll } from "@cuebus/system";
import { ERROR_DOMAIN, ERROR_INFO, encodeErrorInfo, failureOf } from "../rpc/failure.ts";
import type { Arrival, Gate } from "../rpc/gate.ts";
import { MAX_REQUEST_BYTES } from "../rpc/limits.ts";

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  gate: Gate;
  arrival: Arrival;
}

export function arrivalOf(request: IncomingMessage, response: ServerResponse): Arrival {
  const gone = new AbortController();
  // The handler's own loading may have taken longer than the caller waited.
  if (response.closed) gone.abort();
  response.once("close", () => gone.abort());
  return { header: (name) => request.headers[name]?.toString(), gone: gone.signal };
}

/** Connect's codes are gRPC's. */
export function connectErrorOf(error: unknown): ConnectError {
  const failure = failureOf(error);
  const result = new ConnectError(failure.message, failure.code as number as Code, failure.headers);
  const debug = { reason: failure.reason, domain: ERROR_DOMAIN };
  result.details = [{ type: ERROR_INFO, value: encodeErrorInfo(failure), debug }];
  return result;
}

export const errorJson = (error: unknown): string => JSON.stringify(errorToJson(connectErrorOf(error), {}));

/** A body that has begun is broken off, so that it cannot pass for a whole one. */
export function sendError(response: ServerResponse, error: unknown): void {
  if (response.headersSent) {
    response.destroy();
    return;
  }
  const { code, metadata } = connectErrorOf(error);
  response.writeHead(codeToHttpStatus(code), { ...Object.fromEntries(metadata), "content-type": "application/json" });
  response.end(errorJson(error));
}

export async function send(response: ServerResponse, bytes: string | Uint8Array, signal: AbortSignal): Promise<void> {
  if (!response.write(bytes)) await once(response, "drain", { signal });
}

export async function readText(body: Readable): Promise<string> {
  const tooLarge = (): Error =>
    new CuebusError("too_large", "TOO_LARGE", `A request may take at most ${MAX_REQUEST_BYTES} bytes.`);
  return new TextDecoder().decode(
    await readAll(body.iterator({ destroyOnReturn: false }), MAX_REQUEST_BYTES, tooLarge),
  );
}
