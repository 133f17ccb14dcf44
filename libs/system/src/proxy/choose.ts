// Which requests go by the organisation's proxy. Node and undici each read these variables in their own way, and both
// would send loopback there, and overlook the address ranges that a cluster's NO_PROXY is full of.
import { BlockList, isIP } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import { CuebusError } from "../errors.ts";

export type Environment = Record<string, string | undefined>;

export interface OutboundProxy {
  /** Without its login, so it may be shown. */
  url: URL;
  /** For each request to the proxy itself. */
  headers: Record<string, string>;
  /** For TLS to the proxy, whose certificate Node would otherwise check against the `host` header. */
  servername: string;
}

const NAMES = ["http_proxy", "https_proxy"];
/** At the proxy, these would mean another machine. */
const OWN_NAMES = ["localhost", "127.0.0.0/8", "0.0.0.0", "::1", "169.254.0.0/16", "fe80::/10"];

export const isOwnHost = (host: string): boolean => OWN_NAMES.some((entry) => matches(entry, bare(host), ""));

/** Undefined for a direct connection. Throws if the variable that applies is not a proxy's address. */
export function proxyFor(target: URL, env: Environment = process.env): OutboundProxy | undefined {
  const isSecure = target.protocol === "https:";
  const [name, value] = variable(env, isSecure ? "https_proxy" : "http_proxy");
  if (!value || isOwnHost(target.hostname)) return undefined;
  const port = target.port || (isSecure ? "443" : "80");
  if (exceptions(env).some((entry) => matches(entry, bare(target.hostname), port))) return undefined;

  const url = addressIn(value);
  if (!url || !/^https?:$/.test(url.protocol)) {
    // The value is not repeated, since it may hold a password.
    const text = `${name} must be an http or https address, such as http://proxy.example:3128.`;
    throw new CuebusError("misconfigured", "PROXY_SETTINGS", text);
  }
  const login = Buffer.from(`${percentDecode(url.username)}:${percentDecode(url.password)}`).toString("base64");
  return {
    url: new URL(url.origin),
    servername: isIP(bare(url.hostname)) ? "" : url.hostname,
    headers: url.username ? { "proxy-authorization": `Basic ${login}` } : {},
  };
}

export const hasProxy = (env: Environment = process.env): boolean => NAMES.some((name) => variable(env, name)[1]);

/** What a program that we start needs in order to take the same way out. Empty if there is no proxy. */
export function proxyVariables(env: Environment = process.env): Record<string, string> {
  if (!hasProxy(env)) return {};
  const proxies = NAMES.map((name) => [name, variable(env, name)[1]] as const);
  const given = proxies.filter(([, value]) => value);
  const listed = exceptions(env);
  // Most programs take a star only when it stands alone.
  const noProxy = listed.includes("*") ? "*" : ["localhost", "127.0.0.1", "::1", ...listed].join();
  const inBothCases = [...given, ["no_proxy", noProxy] as const].flatMap(([name, value]) => [
    [name, value],
    [name.toUpperCase(), value],
  ]);
  return { ...Object.fromEntries(inBothCases), NODE_USE_ENV_PROXY: "1" };
}

/** The proxies' passwords, as they are written and as they are meant. */
export function proxySecrets(env: Environment = process.env): string[] {
  const passwords = NAMES.map((name) => addressIn(variable(env, name)[1])?.password);
  return passwords.flatMap((password) => (password ? [password, percentDecode(password)] : []));
}

/** The name in lower case counts first, as in curl. */
function variable(env: Environment, lower: string): [name: string, value: string] {
  const name = env[lower]?.trim() ? lower : lower.toUpperCase();
  return [name, env[name]?.trim() ?? ""];
}

const exceptions = (env: Environment): string[] =>
  variable(env, "no_proxy")[1]
    .toLowerCase()
    .match(/[^\s,;]+/g) ?? [];

const addressIn = (value: string): URL | null => URL.parse(value.includes("://") ? value : `http://${value}`);

const bare = (host: string): string => host.replace(/^\[|\]$|\.$/g, "");

/** An entry is `*`, a name with all below it, an address or a range, and may end in a port. */
function matches(entry: string, host: string, port: string): boolean {
  const [, named = entry, onlyPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (onlyPort && onlyPort !== port) return false;
  if (named === "*") return true;
  const [pattern = "", bits] = named.split("/").map(bare);
  const size = isIP(pattern) === 6 ? 128 : 32;
  if (!isIP(pattern)) return !isIP(host) && `.${host}`.endsWith(`.${pattern.replace(/^\*?\./, "")}`);
  if (!isIP(host) || !/^\d*$/.test(bits ?? "") || Number(bits) > size) return false;
  const range = new BlockList();
  range.addSubnet(pattern, bits ? Number(bits) : size, familyOf(pattern));
  return range.check(host, familyOf(host));
}

const familyOf = (address: string): "ipv4" | "ipv6" => (isIP(address) === 6 ? "ipv6" : "ipv4");
