// Streaming RPCs in plain HTTP: responses as server-sent events, and requests as one message.
import { invoke } from "../rpc/invoke.ts";
import { bytesToJson, type DescribedMethod, jsonToBytes } from "./described.ts";
import { type Exchange, errorJson, readText, send } from "./exchange.ts";

/** Proxies close a response that stays silent for long. */
const PING_MS = 15_000;

export async function serveEventStream(
  method: DescribedMethod,
  { request, response, gate, arrival }: Exchange,
): Promise<void> {
  const { input, output } = method.descriptor;
  const ping = setInterval(
    () => response.headersSent && !response.writableNeedDrain && response.write(": ping\n\n"),
    PING_MS,
  );
  try {
    await gate.pass(method, arrival, async (call) => {
      const messages = await invoke(method, [jsonToBytes(input, await readText(request))], call);
      call.signal.throwIfAborted();
      response.writeHead(200, { "content-type": "text/event-stream", "x-accel-buffering": "no" }).flushHeaders();
      for await (const bytes of messages) await send(response, `data: ${bytesToJson(output, bytes)}\n\n`, call.signal);
    });
    response.end("event: end\ndata: {}\n\n");
  } catch (error) {
    if (!response.headersSent) throw error;
    response.end(`event: error\ndata: ${errorJson(error)}\n\n`);
  } finally {
    clearInterval(ping);
  }
}

export function serveStreamOfOne(
  method: DescribedMethod,
  { request, response, gate, arrival }: Exchange,
): Promise<void> {
  const { input, output } = method.descriptor;
  return gate.pass(method, arrival, async (call) => {
    for await (const bytes of await invoke(method, [jsonToBytes(input, await readText(request))], call)) {
      response.writeHead(200, { "content-type": "application/json" }).end(bytesToJson(output, bytes));
    }
  });
}
