// The proxy's side of a command's connection: which requests are taken up, when, and how the rest are refused.
import { createServer, type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { REASON_HEADER } from "@cuebus/registry";
import { headOf, messageOf } from "@cuebus/system";

const MAX_OPEN_REQUESTS = 512;
const MAX_HEADER_BYTES = 64_000;

export interface Answer {
  status: number;
  reason: string;
  text: string;
}

/** Shared by all connections of a sandbox. */
export interface Load {
  requests: number;
}

export interface Handlers {
  /** Called as a request comes. What it returns is called once the replies before it have been sent. */
  request(request: IncomingMessage, response: ServerResponse): () => Promise<void>;
  tunnel(authority: string, client: Duplex): Promise<void>;
}

const BUSY: Answer = { status: 429, reason: "TOO_MANY_REQUESTS", text: `over ${MAX_OPEN_REQUESTS} requests are open` };
const broken = (error: unknown): Answer => ({ status: 502, reason: "PROXY_FAILED", text: messageOf(error) });
export const malformed = (text: string, status = 400): Answer => ({ status, reason: "BAD_REQUEST", text });

export function serverFor(load: Load, handlers: Handlers): Server {
  const answering = new WeakMap<Duplex, ServerResponse>();
  const server = createServer({ keepAliveTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES, requireHostHeader: false });
  server.on("request", (request, response) => {
    const serve = handlers.request(request, response);
    async function inTurn(): Promise<void> {
      if (!(await getsTurn(request, response))) return;
      answering.set(request.socket, response);
      await serve();
    }
    counted(load, inTurn, (answer) => refuseRequest(response, answer));
  });
  server.on("connect", ({ url = "" }, socket, head) => {
    socket.unshift(head);
    const refuse = (answer: Answer): void => refuseConnection(socket, answer);
    counted(load, () => handlers.tunnel(url, socket), refuse);
  });
  server.on("clientError", (error: NodeJS.ErrnoException, socket) => {
    // Each piece that follows a malformed one is an error too, while the refusal is still on its way.
    if (socket.writableEnded) return;
    const response = answering.get(socket);
    // In the middle of a reply, a refusal would pass for a part of it.
    if (!socket.writable || (response?.headersSent && !response.writableEnded)) return void socket.destroy();
    const tooLong = malformed(`a request's URL and headers hold at most ${MAX_HEADER_BYTES} bytes`, 431);
    refuseConnection(socket, error.code === "HPE_HEADER_OVERFLOW" ? tooLong : malformed(error.message));
  });
  return server;
}

/** A client that hangs up does not end its request, so connections alone would be no bound. */
async function counted(load: Load, work: () => Promise<void>, refuse: (answer: Answer) => void): Promise<void> {
  if (load.requests >= MAX_OPEN_REQUESTS) return refuse(BUSY);
  load.requests++;
  await work().catch((error) => refuse(broken(error)));
  load.requests--;
}

/** A response that waits behind another never hears of its connection's end, so it must not hold a reply open. */
async function getsTurn({ socket }: IncomingMessage, response: ServerResponse): Promise<boolean> {
  if (response.socket) return true;
  const { promise, resolve } = Promise.withResolvers<unknown>();
  socket.setMaxListeners(0).once("close", resolve);
  response.once("socket", resolve);
  await promise;
  return !socket.off("close", resolve).destroyed;
}

const bodyOf = ({ text }: Answer): string => `cuebus: ${text}\n`;

export function refuseRequest(response: ServerResponse, answer: Answer): void {
  if (response.headersSent) return void response.destroy();
  const headers = { "content-type": "text/plain; charset=utf-8", [REASON_HEADER]: answer.reason };
  response.writeHead(answer.status, STATUS_CODES[answer.status], headers).end(bodyOf(answer));
}

/** Of a tunnel's refusal, most clients show the status line at best. */
export function refuseConnection(client: Duplex, answer: Answer): void {
  const body = bodyOf(answer);
  const head = [
    `HTTP/1.1 ${answer.status} ${headOf(answer.text, 300).replace(/[^ -~]/g, " ")}`,
    `${REASON_HEADER}: ${answer.reason}`,
    `content-length: ${Buffer.byteLength(body)}`,
    "connection: close",
  ];
  client.resume().end(`${head.join("\r\n")}\r\n\r\n${body}`, () => client.destroy());
}
