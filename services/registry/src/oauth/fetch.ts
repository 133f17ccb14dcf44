// The `fetch` that the OAuth libraries are given, and the rules for the URLs that a server or a description names.
import { isLoopback } from "@cuebus/protocol/hosts";
import { CuebusError, messageOf, readAll } from "@cuebus/system";
import { oneLine } from "../catalog/text.ts";
import { type Network, overLimit } from "../network.ts";

const MAX_REPLY_BYTES = 2 ** 20;

interface Init {
  method?: string;
  headers?: ConstructorParameters<typeof Headers>[0];
  body?: unknown;
}

export type Fetch = (url: string | URL, init?: Init) => Promise<Response>;

/** Whose request it is, and the URLs that they gave themselves. */
export interface Asker {
  tenant: string;
  byOperator: boolean;
  given: URL[];
}

/** An operator vouches for the hosts that they gave, not for wherever those point. */
export function mayBePrivate({ byOperator, given }: Asker, url: URL): boolean {
  return byOperator && given.some((one) => isSameHost(one, url));
}

export function isSameHost(a: URL, b: URL): boolean {
  return a.hostname === b.hostname || (isLoopback(a) && isLoopback(b));
}

export function isSecure(url: URL): boolean {
  return url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url));
}

/** Without the query, which may hold a key. */
export function shown({ origin, pathname }: URL): string {
  return oneLine(origin + pathname, 300);
}

export function fetchFor(network: Network, asker: Asker, signal?: AbortSignal): Fetch {
  return async (address, { method = "GET", headers, body } = {}) => {
    const url = new URL(address);
    if (!/^https?:$/.test(url.protocol)) throw failed(`${oneLine(url.href, 100)} is not an HTTP URL.`);
    const request = {
      method,
      url,
      headers: Object.fromEntries(new Headers(headers)),
      body: body === undefined || body === null ? undefined : Buffer.from(String(body)),
    };
    const reply = await network.send(request, mayBePrivate(asker, url) ? "any" : "public", asker.tenant, signal);
    const bytes = await readAll(reply.body, MAX_REPLY_BYTES, () =>
      overLimit(`The reply of ${url.host}`, MAX_REPLY_BYTES),
    );
    const pairs = Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]);
    return new Response(bytes.length > 0 ? new Uint8Array(bytes) : null, { status: reply.status, headers: pairs });
  };
}

export function failed(text: string, cause?: unknown): CuebusError {
  return new CuebusError("invalid", "OAUTH_FAILED", text, { cause });
}

/** A library's error in one line. It is not cut short, since a secret that was cut would not be masked. */
export function causeOf(error: unknown): string {
  const isMisshapen = error instanceof SyntaxError || (error instanceof Error && error.name.endsWith("ZodError"));
  const text = isMisshapen ? "its answer is not in the form that OAuth prescribes" : messageOf(error);
  return text.replace(/\s+/g, " ").replace(/\.$/, "");
}
