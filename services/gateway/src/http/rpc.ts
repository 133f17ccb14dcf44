// Every RPC as a POST, in the Connect protocol. Its unary calls are plain bodies, which we take for streams too.
// Connect's own server would refuse some requests by itself, and give no reason.
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { malformed } from "../rpc/failure.ts";
import { invoke } from "../rpc/invoke.ts";
import type { Method } from "../rpc/service.ts";
import { framedMessages, plainMessages } from "./body.ts";
import { CODECS, type Codec } from "./codecs.ts";
import { type Exchange, keepAlive, send, streamHead } from "./exchange.ts";
import { connectStream, EVENT_STREAM, type Framing } from "./framings.ts";

const WORTH_PACKING_BYTES = 1_024;

const pack = promisify(gzip);

export function serveRpc(method: Method, exchange: Exchange): Promise<void> {
  const { request, arrival } = exchange;
  const type = arrival.header("content-type")?.split(";")[0]?.trim().toLowerCase() ?? "";
  const others = method.requestStream || method.responseStream ? ["connect+json", "connect+proto"] : ["proto"];
  if (!["json", ...others].some((name) => type === `application/${name}`)) {
    throw malformed("send it with `content-type: application/json`");
  }
  const codec = type.endsWith("json") ? CODECS.json : CODECS.proto;

  async function* read(bodies: AsyncIterable<Buffer>, overrides: Buffer[] = []): AsyncGenerator<Buffer> {
    for await (const body of bodies) yield Buffer.concat([codec.read(method.descriptor.input, body), ...overrides]);
  }

  if (type.includes("connect+")) {
    return replyInStream(method, read(framedMessages(request)), connectStream(type, codec), exchange);
  }
  if (!method.responseStream) return replyOnce(method, read(plainMessages(request)), type, codec, exchange);
  // A library for server-sent events reconnects with the same body, and says here how far it had come.
  // Of a field that comes twice, protobuf takes the last.
  const resumption = method.requestSerialize({ afterCursor: arrival.header("last-event-id") });
  return replyInStream(method, read(plainMessages(request), [resumption]), EVENT_STREAM, exchange);
}

function replyOnce(
  method: Method,
  requests: AsyncIterable<Buffer>,
  contentType: string,
  codec: Codec,
  { response, gate, arrival }: Exchange,
): Promise<void> {
  const takesGzip = /\bgzip\b(?! *; *q=0(?!\.\d*[1-9]))/i.test(arrival.header("accept-encoding") ?? "");
  return gate.pass(method, arrival, async (call) => {
    for await (const bytes of await invoke(method, requests, call)) {
      const plain = codec.write(method.descriptor.output, bytes);
      const body = takesGzip && plain.length >= WORTH_PACKING_BYTES ? await pack(plain) : plain;
      call.signal.throwIfAborted();
      if (body !== plain) response.setHeader("content-encoding", "gzip");
      response.writeHead(200, { "content-type": contentType, "content-length": body.length }).end(body);
    }
  });
}

async function replyInStream(
  method: Method,
  requests: AsyncIterable<Buffer>,
  framing: Framing,
  { response, gate, arrival }: Exchange,
): Promise<void> {
  const head = streamHead(framing.contentType);
  if (framing === EVENT_STREAM) keepAlive(response);
  try {
    await gate.pass(method, arrival, async (call) => {
      const responses = await invoke(method, requests, call);
      call.signal.throwIfAborted();
      response.writeHead(200, head).flushHeaders();
      for await (const bytes of responses) {
        await send(response, framing.message(method.descriptor.output, bytes), call.signal);
      }
    });
    response.end(framing.end);
  } catch (error) {
    if (!response.headersSent && framing.refusesByStatus) throw error;
    if (!response.headersSent) response.writeHead(200, head);
    response.end(framing.failure(error));
  }
}
