// Every connection that the registry makes. The address is checked as the connection is made, so a name that resolves
// differently later gains nothing. No redirect is followed.
import { lookup as dnsLookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { Readable } from "node:stream";
import { type HeaderMap, isPrivateAddress } from "@cuebus/registry";
import { CuebusError, messageOf } from "@cuebus/system";
import { LRUCache } from "lru-cache";
import { Agent, buildConnector, type Dispatcher } from "undici";
import { decode } from "./decode.ts";
import { Turns } from "./turns.ts";

/** `public`: no private address. `any`: an operator chose the host. `address`: the sandbox has resolved and admitted it. */
export type Reach = "public" | "any" | { address: string };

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

  dispatcher(reach: Reach): Dispatcher {
    const key = typeof reach === "string" ? reach : `address ${reach.address}`;
    const timeouts = { headersTimeout: this.#timeoutMs, bodyTimeout: this.#timeoutMs };
    const agent = this.#agents.get(key) ?? new Agent({ connect: connectorFor(reach), ...timeouts });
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
    const response = await this.dispatcher(reach).request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: { "user-agent": "cuebus", ...headers, "accept-encoding": "identity" },
      body: body === undefined || body instanceof Uint8Array ? body : Readable.from(body, { objectMode: false }),
      signal,
    });
    // Whoever reads the body learns of a failure; one that is dropped unread must not end the process.
    response.body.on("error", () => {});
    const status = response.statusCode;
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
  const text = `${host} is a private address, which only an API that was registered with an operator's key may have.`;
  return new CuebusError("forbidden", "PRIVATE_ADDRESS", text);
}

function connectorFor(reach: Reach): buildConnector.connector {
  const connect = buildConnector(reach === "public" ? { lookup: lookUpPublic } : {});
  return (options, callback) => {
    const { hostname } = options;
    // An address is never looked up, so it is checked here.
    if (reach === "public" && isIP(hostname) && isPrivateAddress(hostname)) {
      queueMicrotask(() => callback(privateAddressError(hostname), null));
      return;
    }
    connect(typeof reach === "string" ? options : { ...options, hostname: reach.address }, (...result) => {
      const [cause] = result;
      if (!cause || cause instanceof CuebusError) return callback(...result);
      const why = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
      callback(
        new CuebusError("unavailable", "UNREACHABLE", `Cannot connect to ${options.host}: ${why}`, { cause }),
        null,
      );
    });
  };
}

const lookUpPublic: LookupFunction = (hostname, options, callback) => {
  dnsLookup(hostname, options, (error, found, family) => {
    const addresses = typeof found === "string" ? [found] : (found ?? []).map(({ address }) => address);
    callback(error ?? (addresses.some(isPrivateAddress) ? privateAddressError(hostname) : null), found, family);
  });
};
