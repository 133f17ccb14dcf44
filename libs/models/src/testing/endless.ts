import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { ReplyMeter } from "../reply-limits.ts";

export interface EndlessServer extends AsyncDisposable {
  url: string;
  /** For each request, a promise that its connection has closed. */
  closed: Promise<unknown>[];
}

/** A server on loopback that answers every request with pieces, for as long as they are read. */
export async function startEndlessServer(
  piece: (index: number) => string | Promise<string>,
  { status = 200, type = "text/event-stream" } = {},
): Promise<EndlessServer> {
  async function* pieces(): AsyncGenerator<string> {
    for (let index = 0; ; index++) yield piece(index);
  }
  const closed: Promise<unknown>[] = [];
  const server = createServer((request, response) => {
    request.resume();
    closed.push(
      pipeline(Readable.from(pieces()), response.writeHead(status, { "content-type": type })).catch(() => {}),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    closed,
    [Symbol.asyncDispose]: async () => server.close().closeAllConnections(),
  };
}

/** Makes every reply measure `factor` times its size, so that a test meets the real limits with little data. */
export function magnifyReplies(factor: number): Disposable {
  const { prototype } = ReplyMeter;
  const { addBytes, addEvent } = prototype;
  prototype.addBytes = function (count) {
    return addBytes.call(this, count * factor);
  };
  prototype.addEvent = function ({ chars, calls }) {
    return addEvent.call(this, { chars: chars * factor, calls: calls * factor });
  };
  return { [Symbol.dispose]: () => Object.assign(prototype, { addBytes, addEvent }) };
}
