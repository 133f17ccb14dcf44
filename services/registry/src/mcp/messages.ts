// A server's messages, on their way to the SDK. It would round long numbers, and refuse a whole result for one loose
// part. So a result passes through it as text, inside one that it has no quarrel with.
import { CuebusError, isJsonObject, messageOf, parseExactJson, valueCounter } from "@cuebus/system";
import { createParser } from "eventsource-parser";
import { overLimit } from "../network.ts";

/** A message is parsed whole, so it is held in memory. */
export const MAX_MESSAGE_BYTES = 64 * 2 ** 20;
/** The code of an error that stands in for a reply which will never come. It is outside the range that JSON-RPC reserves. */
export const NO_REPLY = -47_001;

const SEALED = "cuebus/message";
const SHELL = { resultType: "complete", content: [], tools: [], ttlMs: 0, cacheScope: "private" };

/** Text that is no JSON is left for the SDK to judge. */
export function seal(text: string): string {
  let message: unknown;
  try {
    message = JSON.parse(text);
  } catch {
    return text;
  }
  // A batch of one.
  if (Array.isArray(message) && message.length === 1 && isJsonObject(message[0])) return seal(text.trim().slice(1, -1));
  if (!isJsonObject(message)) return text;
  const { id, result, error } = message;
  if (error || result === undefined || isForSdk(result)) return text;
  return JSON.stringify({ jsonrpc: "2.0", id, result: { ...SHELL, [SEALED]: text } });
}

/** A handshake, or a request for more input. */
function isForSdk(result: unknown): boolean {
  if (!isJsonObject(result)) return false;
  return "protocolVersion" in result || "supportedVersions" in result || result.resultType === "input_required";
}

/** The result as the server sent it. One that is no object is taken for its content. */
export function unseal(result: Record<string, unknown>): Record<string, unknown> {
  const text = result[SEALED];
  const message = typeof text === "string" ? parseExactJson(text) : undefined;
  if (!isJsonObject(message)) return result;
  return isJsonObject(message.result) ? message.result : { content: message.result };
}

export function noReply(id: string | number, cause: unknown) {
  return { jsonrpc: "2.0", id, error: { code: NO_REPLY, message: messageOf(cause) } } as const;
}

/** Takes a message piece by piece, and throws once it is over a limit. */
export function messageLimit(): (chunk: Uint8Array) => void {
  const count = valueCounter("The reply");
  let size = 0;
  return (chunk) => {
    size += chunk.length;
    if (size > MAX_MESSAGE_BYTES) throw overLimit("The reply", MAX_MESSAGE_BYTES);
    count(chunk);
  };
}

export async function* sealBody(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const [limit, decoder] = [messageLimit(), new TextDecoder()];
  let text = "";
  for await (const chunk of chunks) {
    limit(chunk);
    text += decoder.decode(chunk, { stream: true });
  }
  yield Buffer.from(seal(text + decoder.decode()));
}

/**
 * A stream can last for hours, so the limits are each event's. `request` is the message that the stream answers, if
 * there is one: an event that is too large fails that request alone.
 */
export async function* sealEvents(chunks: AsyncIterable<Uint8Array>, request?: string): AsyncGenerator<Uint8Array> {
  const [decoder, ready] = [new TextDecoder(), [] as string[]];
  let limit = messageLimit();
  const parser = createParser({
    onRetry: (ms) => ready.push(`retry: ${ms}\n`),
    onEvent({ id, event, data }) {
      if (event === "endpoint" && request !== undefined) {
        throw new CuebusError("unavailable", "UNREACHABLE", "It answered with a stream of HTTP+SSE.");
      }
      limit = messageLimit();
      const fields = `${id === undefined ? "" : `id: ${id}\n`}${event ? `event: ${event}\n` : ""}`;
      ready.push(`${fields}data: ${seal(data).replaceAll("\n", "\ndata: ")}\n\n`);
    },
  });
  try {
    for await (const chunk of chunks) {
      limit(chunk);
      parser.feed(decoder.decode(chunk, { stream: true }));
      if (ready.length > 0) yield Buffer.from(ready.splice(0).join(""));
    }
  } catch (error) {
    if (request === undefined || !(error instanceof CuebusError)) throw error;
    yield Buffer.from(`data: ${JSON.stringify(noReply(JSON.parse(request).id, error))}\n\n`);
  }
}
