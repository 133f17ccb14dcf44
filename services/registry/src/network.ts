// Every connection that the registry makes. The address is checked as the connection is made, so a name that resolves
// differently later gains nothing, unless an outbound proxy resolves it again. No redirect is followed.
import { lookup as dnsLookup } from "node:dns";
import { lookup } from "node:dns/promises";
import { isIP, type LookupFunction, type Socket } from "node:net";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { withoutBrackets } from "@cuebus/protocol/hosts";
import { type HeaderMap, isPrivateAddress, isPrivateName } from "@cuebus/registry";
import { CuebusError, messageOf } from "@cuebus/system";
import {
  isOwnHost,
  isProxyRefusal,
  type OutboundProxy,
  openTunnel,
  proxyFor,
  proxyIsAway,
  proxyRefusal,
} from "@cuebus/system/proxy";
import { LRUCache } from "lru-cache";
import { Agent, buildConnector, type Dispatcher } from "undici";
import { decode } from "./decode.ts";
import { Turns } from "./turns.ts";

/**
 * `public`: no private address. `any`: an operator chose the host. `address`: the sandbox has resolved and admitted it.
 * `proxy`: the sandbox has admitted it for the outbound proxy, and without one it counts as `public`.
 */
export type Reach = "public" | "any" | "proxy" | { address: string };

export interface Sending {
  method: string;
  url: URL;
  headers: HeaderMap;
  body?: Uint8Array | AsyncIterable<Uint8Array>;
}

export interface Received {
  status: number;
  headers: HeaderMap;
  /** Decompressed. */
  body: Readable;
}

const REPLIES_DECODED_AT_ONCE = 8;

export class Network {
  readonly #timeoutMs: number;
  readonly #turns = new Turns(REPLIES_DECODED_AT_ONCE);
  readonly #agents = new LRUCache<string, Agent>({
    max: 200,
    dispose: (agent) => void agent.close().catch(() => {}),
  });

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  #dispatcher(reach: Reach, proxy: OutboundProxy | undefined): Dispatcher {
    const key = JSON.stringify([reach, proxy]);
    const timeouts = { headersTimeout: this.#timeoutMs, bodyTimeout: this.#timeoutMs };
    const agent = this.#agents.get(key) ?? new Agent({ connect: connectorFor(reach, proxy), ...timeouts });
    this.#agents.set(key, agent);
    return agent;
  }

  /** `owner` is the task, or else the tenant, among whose replies this one takes its turn. */
  async send(
    { method, url, headers, body }: Sending,
    reach: Reach,
    owner: string,
    signal?: AbortSignal,
  ): Promise<Received> {
    const proxy = typeof reach === "object" && isOwnHost(reach.address) ? undefined : proxyFor(url);
    const relay = url.protocol === "http:" ? proxy : undefined;
    const response = await this.#dispatcher(reach, proxy).request({
      origin: url.origin,
      path: (relay ? url.origin : "") + url.pathname + url.search,
      method,
      headers: { "user-agent": "cuebus", ...headers, ...relay?.headers, "accept-encoding": "identity" },
      body: body === undefined || body instanceof Uint8Array ? body : Readable.from(body, { objectMode: false }),
      signal,
    });
    // Whoever reads the body learns of a failure; one that is dropped unread must not end the process.
    response.body.on("error", () => {});
    const status = response.statusCode;
    if (relay && isProxyRefusal(status, response.headers)) {
      response.body.destroy();
      throw unreachable(url.host, new Error(proxyRefusal(relay, status)));
    }
    const received = response.headers as HeaderMap;
    const isEmpty = method === "HEAD" || status === 204 || status === 304 || received["content-length"] === "0";
    const reply = { headers: received, body: response.body };
    return { status, ...(isEmpty ? reply : decode(reply, { what: "The reply", turns: this.#turns, owner, signal })) };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#agents.values()].map((agent) => agent.destroy()));
  }
}

/** The body, with an error that says whose fault it is if it cannot be read. */
export async function* failingWith(
  errorOf: (cause: string) => Error,
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  try {
    yield* body;
  } catch (error) {
    throw errorOf(messageOf(error));
  }
}

/** Whether a failure came before any byte of the request had left. */
export function wasNotSent(error: unknown): boolean {
  return error instanceof CuebusError && (error.reason === "UNREACHABLE" || error.reason === "PRIVATE_ADDRESS");
}

export function overLimit(what: string, maxBytes: number): CuebusError {
  return new CuebusError("too_large", "TOO_LARGE", `${what} is over ${maxBytes / 2 ** 20} MB.`);
}

export function privateAddressError(host: string): CuebusError {
  const text = `${host} is a private address, which only an API or agent that was registered with an operator's key may have.`;
  return new CuebusError("forbidden", "PRIVATE_ADDRESS", text);
}

/** For an early answer. What binds is the check at each connection, so a name that does not resolve yet may pass. */
export async function refusePrivate({ hostname }: URL): Promise<void> {
  const found = await lookup(withoutBrackets(hostname), { all: true }).catch(() => []);
  if (found.some(({ address }) => isPrivateAddress(address))) throw privateAddressError(hostname);
}

function unreachable(host: string | undefined, cause: Error): CuebusError {
  const why = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
  return new CuebusError("unavailable", "UNREACHABLE", `Cannot connect to ${host}: ${why}`, { cause });
}

function connectorFor(reach: Reach, proxy: OutboundProxy | undefined): buildConnector.connector {
  const isPublic = reach === "public" || (reach === "proxy" && !proxy);
  const connect = promisify(buildConnector(proxy ? { allowH2: false } : isPublic ? { lookup: lookUpPublic } : {})) as (
    options: buildConnector.Options,
  ) => Promise<Socket>;

  async function open(options: buildConnector.Options): Promise<Socket> {
    const { hostname, protocol, port } = options;
    // An address is never looked up, so it is checked here.
    if (isPublic && isIP(hostname) && isPrivateAddress(hostname)) throw privateAddressError(hostname);
    if (!proxy) return connect(typeof reach === "string" ? options : { ...options, hostname: reach.address });
    if (isPublic) await refusePrivateByProxy(hostname);
    if (protocol === "https:")
      return connect({ ...options, httpSocket: await openTunnel(proxy, hostname, port || 443) });
    const { url } = proxy;
    const address = { protocol: url.protocol, host: url.host, hostname: withoutBrackets(url.hostname), port: url.port };
    return connect(address).catch((error) => Promise.reject(proxyIsAway(proxy, error)));
  }

  return (options, callback) => {
    open(options).then(
      (socket) => callback(null, socket),
      (error) => callback(error instanceof CuebusError ? error : unreachable(options.host, error), null),
    );
  };
}

/** The proxy may take any of the name's addresses. Where only it knows them, the name is all that there is to judge. */
async function refusePrivateByProxy(hostname: string): Promise<void> {
  const found = await lookup(hostname, { all: true }).catch(() => []);
  const isPrivate = found.length > 0 ? found.some(({ address }) => isPrivateAddress(address)) : isPrivateName(hostname);
  if (isPrivate) throw privateAddressError(hostname);
}

const lookUpPublic: LookupFunction = (hostname, options, callback) => {
  dnsLookup(hostname, options, (error, found, family) => {
    const addresses = typeof found === "string" ? [found] : (found ?? []).map(({ address }) => address);
    callback(error ?? (addresses.some(isPrivateAddress) ? privateAddressError(hostname) : null), found, family);
  });
};
