// A method on the bytes of its messages, which is all that a transport needs of it.
import type { Rpc } from "@cuebus/protocol/api";
import { CuebusError, messageOf } from "@cuebus/system";
import { malformed } from "./failure.ts";
import { hasMoreFields, type Layout, layoutOf } from "./field-count.ts";
import { MAX_REQUEST_FIELDS } from "./limits.ts";
import type { Call, Method } from "./service.ts";
import { checkRequestId } from "./validate.ts";

type Messages = AsyncIterable<Buffer> | Iterable<Buffer>;

/** Resolves once the call is accepted. A unary request or response is a stream of one. */
export async function invoke(method: Method, messages: Messages, call: Call): Promise<Messages> {
  const requests = decode(method, messages, call.signal);
  const result = await method.handle(method.requestStream ? requests : await only(requests), call);
  if (!method.responseStream) return [method.responseSerialize(result)];
  return encode(method, result as AsyncIterable<unknown>, call.signal);
}

async function* decode(method: Method, messages: Messages, signal: AbortSignal): AsyncGenerator<unknown> {
  for await (const bytes of messages) {
    signal.throwIfAborted();
    const request = readRequest(method, bytes);
    checkRequestId(request as object);
    yield request;
  }
}

export function readRequest<Request>(
  method: Pick<Rpc<Request>, "descriptor" | "requestDeserialize">,
  bytes: Buffer,
): Request {
  return readBounded(layoutOf(method.descriptor.input), method.requestDeserialize, bytes);
}

export function readBounded<Request>(layout: Layout, decode: (bytes: Buffer) => Request, bytes: Buffer): Request {
  try {
    if (!hasMoreFields(layout, bytes, MAX_REQUEST_FIELDS)) return decode(bytes);
  } catch (error) {
    throw malformed(messageOf(error));
  }
  const text = `The request has more than ${MAX_REQUEST_FIELDS.toLocaleString("en")} fields.`;
  throw new CuebusError("too_large", "TOO_LARGE", text);
}

export async function only<Request>(requests: AsyncIterable<Request>): Promise<Request> {
  let first: Request | undefined;
  for await (const request of requests) {
    if (first) throw malformed("this call takes one message, and a second came");
    first = request;
  }
  if (!first) throw malformed("it has no whole message");
  return first;
}

async function* encode(method: Method, responses: AsyncIterable<unknown>, signal: AbortSignal): AsyncGenerator<Buffer> {
  for await (const response of responses) {
    signal.throwIfAborted();
    yield method.responseSerialize(response);
  }
  // A stream that was stopped must not pass for one that is complete.
  signal.throwIfAborted();
}
