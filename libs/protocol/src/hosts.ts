// How a host is written wherever one is named: in a setting, a task, a grant, a registration or a command's request.
import { isIP } from "node:net";

const AUTHORITY = /^([^\s/:*@[\]?#\\]+|\[[\da-f:.]+])(?::([1-9]\d{0,4}))?$/i;
const NAME = /^[\w-]+(\.[\w-]+)*$/;
const MAX_NAME_CHARS = 253;
const MAX_PORT = 65_535;
/** The URL parser takes quadratic time over a name that is not ASCII. */
const MAX_AUTHORITY_CHARS = 1_024;

export interface Target {
  /** In lower case and ASCII; an address in its one usual form, and in brackets if it is IPv6. */
  host: string;
  port: number;
}

/** `HOST:PORT`, as permissions and events have it. */
export const nameOf = ({ host, port }: Target): string => `${host}:${port}`;

export const withoutBrackets = (host: string): string => host.replace(/^\[|]$/g, "");

export const withoutPort = (pattern: string): string => pattern.replace(/:\d+$/, "");

export const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1])$/.test(hostname);

export const isAddress = (host: string): boolean => isIP(withoutBrackets(host)) !== 0;

/** `ADDRESS:PORT`: the only pattern by which a task can be given a private address. */
export const isEndpoint = (pattern: string): boolean => /:\d+$/.test(pattern) && isAddress(withoutPort(pattern));

/** The ports for which a request names a host alone. */
export const WEB_PORTS = [80, 443];

/** The URL parser has turned every spelling of an address, such as 0x7f.1, into the usual one. */
export function targetOf(url: URL | null): Target | undefined {
  if (url?.protocol !== "http:" && url?.protocol !== "https:") return undefined;
  const host = url.hostname.replace(/\.$/, "");
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  const isValid = isAddress(host) || (host.length <= MAX_NAME_CHARS && NAME.test(host));
  return isValid && port > 0 ? { host, port } : undefined;
}

/** An HTTP URL that nobody has checked yet. */
export function parseUrl(text: string): URL | null {
  const authority = /^https?:\/\/([^\s/\\?#][^/\\?#]*)/i.exec(text)?.[1];
  return authority && authority.length <= MAX_AUTHORITY_CHARS ? URL.parse(text) : null;
}

/** `HOST` or `HOST:PORT`, and nothing else that a URL may hold. */
export function parseAuthority(text: string): { host: string; port: number | undefined } | undefined {
  const [, name, port] = (text.length <= MAX_AUTHORITY_CHARS && AUTHORITY.exec(text)) || [];
  const host = name && targetOf(URL.parse(`http://${name}`))?.host;
  return host && Number(port ?? 0) <= MAX_PORT ? { host, port: port ? Number(port) : undefined } : undefined;
}

/** The usual spelling of `HOST` or `*.DOMAIN`, either with `:PORT`. Undefined for any other text. */
export function usualPattern(text: string): string | undefined {
  const wildcard = text.startsWith("*.") ? "*." : "";
  const { host, port } = parseAuthority(text.slice(wildcard.length)) ?? {};
  if (!host || (wildcard && isAddress(host))) return undefined;
  return wildcard + (port ? nameOf({ host, port }) : host);
}

/** `*.DOMAIN` stands for every name below the domain, and a pattern with no port for every port. */
export function covers(patterns: string[], authority: string): boolean {
  const { host, port } = parseAuthority(authority) ?? {};
  if (!host) return false;
  const wildcards = [...host.matchAll(/\./g)].map(({ index }) => `*${host.slice(index)}`);
  // A stored pattern may end in the root's dot.
  const names = [host, ...wildcards].flatMap((name) => [name, `${name}.`]);
  // A list can be long and is read for each request, so its entries are looked up, not parsed.
  const covering = new Set(port ? names.flatMap((name) => [name, `${name}:${port}`]) : names);
  return patterns.some((pattern) => covering.has(pattern.toLowerCase()));
}
