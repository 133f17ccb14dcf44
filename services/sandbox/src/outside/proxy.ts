// The HTTP that commands speak to this service: as to a proxy, or to `/api`.
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { TLSSocket } from "node:tls";
import type { OutsideCall } from "@cuebus/protocol";
import { nameOf, parseAuthority, type Target, targetOf, withoutBrackets } from "@cuebus/protocol/hosts";
import { ApiCommand, forwardHttp, HeaderMap, REASON_HEADER, type Reply, runApiCommand } from "@cuebus/registry";
import { headOf, messageOf } from "@cuebus/system";
import type { Denial, HostAccess } from "./access.ts";
import type { Authority } from "./authority.ts";
import type { Happening } from "./logbook.ts";

const MAX_OPEN_REQUESTS = 512;
const MAX_HEADER_BYTES = 64_000;
const CONNECT_TIMEOUT_MS = 30_000;
const TLS_HANDSHAKE = 0x16;
const ESTABLISHED = "HTTP/1.1 200 Connection established\r\n\r\n";

type Attempt = Omit<OutsideCall, "outcome">;
type Witness = (happening: Happening) => void;
type Handler = (request: IncomingMessage, response: ServerResponse, note: Witness) => Promise<void>;

/** What the proxy has of the lane on which a connection came. */
export interface Gate {
  access: HostAccess;
  /** Aborts when the sandbox ends. */
  signal: AbortSignal;
  /** Shared by the sandbox's lanes. */
  load: { requests: number };
  /** Call it as a request comes, and what it returns once the outcome is known. */
  witness(): Witness;
  authority(): Promise<Authority>;
}

interface Answer {
  status: number;
  reason: string;
  text: string;
}

const CUT_SHORT: Denial = { outcome: "failed", reason: "SANDBOX_CLOSED", text: "it may or may not have been sent" };
const BUSY: Answer = { status: 429, reason: "TOO_MANY_REQUESTS", text: `over ${MAX_OPEN_REQUESTS} requests are open` };
const malformed = (text: string): Answer => ({ status: 400, reason: "BAD_REQUEST", text });
const broken = (error: unknown): Answer => ({ status: 502, reason: "PROXY_FAILED", text: messageOf(error) });

export function createProxy(gate: Gate): (socket: Socket) => void {
  const server = serverFor(gate, (request, response, note) => {
    const { url = "" } = request;
    return url.startsWith("/") ? serveApi(gate, request, response, note) : relay(gate, url, request, response, note);
  });
  server.on("connect", ({ url = "" }, socket, head) => {
    socket.unshift(head);
    const refuse = (answer: Answer): void => refuseTunnel(socket, answer);
    counted(gate, () => tunnel(gate, url, socket), refuse);
  });
  return (socket) => {
    server.emit("connection", socket);
    socket.resume();
  };
}

function serverFor(gate: Gate, handle: Handler): Server {
  return createServer({ keepAliveTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES }, (request, response) => {
    const refuse = (answer: Answer): void => refuseRequest(response, answer);
    counted(gate, () => handle(request, response, gate.witness()), refuse);
  });
}

/** A client that hangs up does not end its request, so connections alone would be no bound. */
async function counted({ load }: Gate, work: () => Promise<void>, refuse: (answer: Answer) => void): Promise<void> {
  if (load.requests >= MAX_OPEN_REQUESTS) return refuse(BUSY);
  load.requests++;
  await work().catch((error) => refuse(broken(error)));
  load.requests--;
}

/** `POST /api?COMMAND`, where the command is JSON, and the body holds a call's arguments. */
async function serveApi(gate: Gate, request: IncomingMessage, response: ServerResponse, note: Witness): Promise<void> {
  const query = /^\/api\?(.*)/.exec(request.url ?? "")?.[1];
  if (!query) return refuseRequest(response, malformed("this is a proxy; see `api --help` for the APIs"));
  const { data: command, error } = ApiCommand.safeParse(decoded(query));
  if (!command) return refuseRequest(response, malformed(error.issues.map(({ message }) => message).join("; ")));
  const { bus, task } = gate.access;
  const attempt = command.type === "call" && ({ kind: "api", target: `${command.api}.${command.operation}` } as const);
  await deliver(runApiCommand(bus, { task, command, body: request }, gate.signal), attempt, response, note);
}

function decoded(query: string): unknown {
  try {
    return JSON.parse(decodeURIComponent(query));
  } catch {
    return query;
  }
}

async function relay(
  { access, signal }: Gate,
  text: string,
  request: IncomingMessage,
  response: ServerResponse,
  note: Witness,
): Promise<void> {
  const url = URL.parse(text);
  const target = targetOf(url);
  if (!url || !target) return refuseRequest(response, malformed("the proxy takes only http and https URLs"));
  const { method = "GET" } = request;
  const admission = await access.admit(target, `${method} ${url.origin}${headOf(url.pathname, 500)}`);
  const attempt: Attempt = { kind: "http", target: nameOf(target), method, path: url.pathname };
  if ("outcome" in admission) return refuseRequest(response, deny(attempt, admission, note));
  // The host that was admitted is the one that is asked for, whatever the request's own header says.
  const headers = { ...HeaderMap.parse(request.headers), host: url.host };
  const address = "addresses" in admission ? admission.addresses[0] : undefined;
  const outgoing = { task: access.task, request: { method, url: url.href, headers, address }, body: request };
  await deliver(forwardHttp(access.bus, outgoing, signal), attempt, response, note);
}

/** The reply is awaited even if the client has hung up, since a write may go through all the same. */
async function deliver(
  reply: Promise<Reply>,
  attempt: Attempt | false,
  response: ServerResponse,
  note: Witness,
): Promise<void> {
  const { status, headers, body, call, need, write } = await reply.catch((error) => {
    if (attempt) note({ call: { ...attempt, ...CUT_SHORT } });
    throw error;
  });
  note({ call, need, write, notice: call?.kind === "http" && call.outcome !== "done" ? call.text : undefined });
  try {
    response.writeHead(status, headers);
  } catch (error) {
    body.destroy();
    throw error;
  }
  pipeline(body, response, () => {});
}

async function tunnel(gate: Gate, authority: string, client: Duplex): Promise<void> {
  const note = gate.witness();
  const { host, port } = parseAuthority(authority) ?? {};
  if (!host || !port) return refuseTunnel(client, malformed("CONNECT takes HOST:PORT"));
  const target = { host, port };
  const attempt: Attempt = { kind: "tunnel", target: nameOf(target) };
  const admission = await gate.access.admit(target, `a connection to ${attempt.target}`);
  if ("outcome" in admission) return refuseTunnel(client, deny(attempt, admission, note));
  if ("registered" in admission) return intercept(gate, target, client);

  const upstream = await dial(target, admission.addresses).catch((error): Denial => {
    const text = `could not connect to ${attempt.target} (${error.code ?? messageOf(error)})`;
    return { outcome: "failed", reason: "CONNECTION_FAILED", text };
  });
  if ("outcome" in upstream) return refuseTunnel(client, deny(attempt, upstream, note));
  note({ call: { ...attempt, outcome: "done" } });
  if (client.destroyed) return void upstream.destroy();
  client.write(ESTABLISHED);
  pipeline(client, upstream, () => {});
  pipeline(upstream, client, () => {});
}

/** The name is not resolved again, so it cannot lead elsewhere than where it was found to. */
async function dial({ host, port }: Target, addresses: string[]): Promise<Socket> {
  const checked = addresses.map((address) => ({ address, family: isIP(address) }));
  const socket = connect({
    host: withoutBrackets(host),
    port,
    allowHalfOpen: true,
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: 60_000,
    autoSelectFamily: true,
    lookup: (_name, _options, found) => process.nextTick(found, null, checked),
  });
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error instanceof Error && error.name === "AbortError" ? new Error("timed out") : error;
  }
}

/** Plays the registered host, so that the registry sees each request. Node's fetch tunnels plain HTTP too. */
async function intercept(gate: Gate, target: Target, client: Duplex): Promise<void> {
  const secureContext = await (await gate.authority()).tlsFor(target.host);
  if (client.readableEnded) return void client.destroy();
  client.write(ESTABLISHED);
  client.once("readable", () => {
    const start: Buffer | null = client.read();
    if (!start) return void client.destroy();
    client.unshift(start);
    const isTls = start[0] === TLS_HANDSHAKE;
    const origin = `${isTls ? "https" : "http"}://${nameOf(target)}`;
    const server = serverFor(gate, async (request, response, note) => {
      if (request.url?.startsWith("/")) return relay(gate, origin + request.url, request, response, note);
      refuseRequest(response, malformed("a request in a tunnel takes a path"));
    });
    const options = { isServer: true, secureContext, ALPNProtocols: ["http/1.1"] };
    const inner = isTls ? new TLSSocket(client, options) : client;
    // A handshake that the client has left would wait for ever.
    inner.once("end", () => inner.destroy());
    server.emit("connection", inner);
  });
}

function deny(attempt: Attempt, { need, ...denial }: Denial, note: Witness): Answer {
  note({ call: { ...attempt, ...denial }, need, notice: denial.text });
  return { status: denial.outcome === "refused" ? 403 : 502, ...denial };
}

const bodyOf = ({ text }: Answer): string => `cuebus: ${text}\n`;

function refuseRequest(response: ServerResponse, answer: Answer): void {
  if (response.headersSent) return void response.destroy();
  response.writeHead(answer.status, { "content-type": "text/plain; charset=utf-8", [REASON_HEADER]: answer.reason });
  response.end(bodyOf(answer));
}

/** Of a tunnel's refusal, most clients show the status line at best. */
function refuseTunnel(client: Duplex, answer: Answer): void {
  const body = bodyOf(answer);
  const head = [
    `HTTP/1.1 ${answer.status} ${headOf(answer.text, 300).replace(/[^ -~]/g, " ")}`,
    `${REASON_HEADER}: ${answer.reason}`,
    `content-length: ${Buffer.byteLength(body)}`,
    "connection: close",
  ];
  client.resume().end(`${head.join("\r\n")}\r\n\r\n${body}`, () => client.destroy());
}
