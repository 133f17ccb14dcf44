// Streaming RPCs in plain HTTP: responses as server-sent events, and requests as one message.
import { type DescMessage, fromBinary, toBinary, toJson } from "@bufbuild/protobuf";
import { invoke } from "../rpc/invoke.ts";
import type { Method } from "../rpc/service.ts";
import { bytesToJson, fromJsonText, jsonToBytes } from "./described.ts";
import { type Exchange, errorJson, readText, send } from "./exchange.ts";

/** Proxies close a response that stays silent for long. */
const PING_MS = 15_000;

export async function serveEventStream(method: Method, { request, response, gate, arrival }: Exchange): Promise<void> {
  const { input, output } = method.descriptor;
  const ping = setInterval(
    () => response.headersSent && !response.writableNeedDrain && response.write(": ping\n\n"),
    PING_MS,
  );
  try {
    await gate.pass(method, arrival, async (call) => {
      const asked = fromJsonText(input, await readText(request));
      // A library for server-sent events reconnects with the same body, and says here how far it had come.
      const lastId = arrival.header("last-event-id");
      if (lastId && "afterCursor" in asked) asked.afterCursor = lastId;
      const messages = await invoke(method, [Buffer.from(toBinary(input, asked))], call);
      call.signal.throwIfAborted();
      response.writeHead(200, { "content-type": "text/event-stream", "x-accel-buffering": "no" }).flushHeaders();
      for await (const bytes of messages) await send(response, eventOf(output, bytes), call.signal);
    });
    response.end("event: end\ndata: {}\n\n");
  } catch (error) {
    if (!response.headersSent) throw error;
    response.end(`event: error\ndata: ${errorJson(error)}\n\n`);
  } finally {
    clearInterval(ping);
  }
}

function eventOf(type: DescMessage, bytes: Buffer): string {
  const json = toJson(type, fromBinary(type, bytes)) as { cursor?: string; event?: { cursor?: string } };
  // The feed's responses have cursors of their own.
  const id = json.cursor ?? json.event?.cursor;
  return `${id ? `id: ${id}\n` : ""}data: ${JSON.stringify(json)}\n\n`;
}

export function serveStreamOfOne(method: Method, { request, response, gate, arrival }: Exchange): Promise<void> {
  const { input, output } = method.descriptor;
  return gate.pass(method, arrival, async (call) => {
    for await (const bytes of await invoke(method, [jsonToBytes(input, await readText(request))], call)) {
      response.writeHead(200, { "content-type": "application/json" }).end(bytesToJson(output, bytes));
    }
  });
}
