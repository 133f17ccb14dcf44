// A method on the bytes of its messages, which is all that a transport needs of it.
import { messageOf } from "@cuebus/system";
import type { Call, Method } from "./service.ts";
import { invalid } from "./validate.ts";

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
    let request: unknown;
    try {
      request = method.requestDeserialize(bytes);
    } catch (error) {
      throw invalid("MALFORMED_REQUEST", `The request cannot be read: ${messageOf(error)}.`);
    }
    yield request;
  }
}

async function only(requests: AsyncIterable<unknown>): Promise<unknown> {
  for await (const request of requests) return request;
  throw invalid("MALFORMED_REQUEST", "The call has no request.");
}

async function* encode(method: Method, responses: AsyncIterable<unknown>, signal: AbortSignal): AsyncGenerator<Buffer> {
  for await (const response of responses) {
    signal.throwIfAborted();
    yield method.responseSerialize(response);
  }
  // A stream that was stopped must not pass for one that is complete.
  signal.throwIfAborted();
}
