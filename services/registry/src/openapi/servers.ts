// Where operations are sent, and whether a credential may go there on the description's word alone.
import { parse as parseHost } from "tldts";
import { oneLine } from "../catalog/text.ts";
import type { Part } from "./description.ts";
import type { Server } from "./objects.ts";
import { faultAt } from "./source.ts";

/** Names that are reserved for examples, and those that authors make up. Many of these belong to somebody. */
const MADE_UP_HOSTS = [
  /(^|\.)(example|test|invalid|localhost|tld|domain|0\.0\.0\.0|1\.2\.3\.4)$/,
  /^[\w-]+\.local$/,
  /(^|\.)(api|app|url)\.(com|io)$/,
  /(^|[._-])(your|placeholder|change-?me|replace-?me|(todo|tbd|x{3,})([._-]|$))/,
  // Mock servers, and the demonstrations of what people host themselves.
  /(^|\.)(virtserver\.swaggerhub\.com|petstore3?\.swagger\.io|apiary-mock\.com)$|(^|\.)(mock|demo|try)\.[^.]+\./,
  /[^\w.:[\]-]/,
];
const MADE_UP_SITE =
  /^(my-?)?(example\d*|acme(-?(corp|inc))?|contoso|fabrikam|host|server|(web)?site|test|sample|foo(bar)?)$|^my-?(api|url)$/;
const MADE_UP_LABELS = [
  /^((my|some)[_-]?)?(example|(sub)?domain|company|tenant|instance|hostname|org(anization)?)([_-]?(name|id|url))?$/,
  /^(my|some)[_-]?(app|cluster|host|server|shop|site|store|team|workspace)([_-]?name)?$/,
  /^(account|app|cluster|server|site|store|team|user|workspace)[_-]?name$/,
];
const IN_CAPITALS = /^[^/]*\/\/[^/]*[A-Z]{3}/;
const ASKS_TO_BE_REPLACED = /\b(replace|substitute|placeholder|change this)\b/i;
/** A description that names no host means the one that serves it, unless that serves anybody's files. */
const FILE_HOST =
  /(^|\.)(github(usercontent)?\.com|(github|gitlab)\.io|gitlab\.com|bitbucket\.org|unpkg\.com|jsdelivr\.net|apis\.guru|swaggerhub\.com|stoplight\.io|readme\.(io|com)|storage\.googleapis\.com|blob\.core\.windows\.net|s3([.-][\w-]+)?\.amazonaws\.com)$/;

/** Whether a host is, by its looks, one that stands for the user's own. */
export function looksMadeUp(hostname: string): boolean {
  const host = hostname.replace(/\.$/, "");
  const { domainWithoutSuffix, subdomain } = parseHost(host, { validateHostname: false });
  const site = domainWithoutSuffix ?? host;
  const labels = [site, ...(subdomain?.split(".") ?? [])];
  return (
    MADE_UP_HOSTS.some((pattern) => pattern.test(host)) ||
    MADE_UP_SITE.test(site) ||
    MADE_UP_LABELS.some((pattern) => labels.some((label) => pattern.test(label)))
  );
}

export interface ServerOptions {
  baseUrl: URL | undefined;
  /** Where the person said that the description is. */
  asked: URL;
  hasCredential: boolean;
}

export class Servers {
  readonly #options: ServerOptions;
  #main: URL | undefined;

  constructor(options: ServerOptions) {
    this.#options = options;
  }

  /** Of the description as a whole. */
  main(server: Part<Server | undefined>): string {
    const url = this.#urlOf(server);
    this.#main ??= url;
    return textOf(url);
  }

  /** Of one operation or path. Looks cannot tell every placeholder, so a credential stays within one site. */
  other(server: Part<Server | undefined>): string {
    const url = this.#urlOf(server);
    this.#main ??= url;
    const isDowngrade = url.protocol === "http:" && this.#main.protocol === "https:";
    if (this.#options.hasCredential && (isDowngrade || siteOf(url) !== siteOf(this.#main))) {
      throw notGiven(server, url, `the credential is for ${this.#main.origin}`);
    }
    return textOf(url);
  }

  /** A base URL replaces the server. If it is a bare origin, it stands for the description's own, as a relative server's base. */
  #urlOf(server: Part<Server | undefined>): URL {
    const { baseUrl, asked, hasCredential } = this.#options;
    const fault = (text: string): Error => faultAt(server.source, server.path, `${text}. Give --base-url`);
    const { url: template = "/", variables } = server.value ?? {};
    const fill = (value: (given: string) => string): string =>
      template.replace(/{([^{}]*)}/g, (variable, name: string) => value(variables?.[name]?.default ?? variable));
    const text = fill((given) => given);
    const isRelative = !/^({|\/\/|[\w+.-]+:)/.test(text);
    if (baseUrl && !(isRelative && baseUrl.pathname === "/")) return baseUrl;
    if (text.includes("{")) throw fault(`a variable of the server ${oneLine(text, 200)} has no default`);
    const base = (baseUrl ?? server.source.url).href;
    const url = URL.parse(text, base);
    if (!url || !/^https?:$/.test(url.protocol)) {
      throw fault(server.value ? `the server ${oneLine(text, 200)} is not a whole HTTP URL` : "it names no server");
    }
    if (baseUrl || !hasCredential) return url;
    const withOtherValues = fill((given) => (given.startsWith("/") ? given : `x${given}`));
    // Generators write a bare localhost where they know no server. With a port it is one that runs here.
    const isLocal = /(^|\.)localhost$/.test(url.hostname) && url.port !== "";
    const isMadeUp =
      (looksMadeUp(url.hostname) && !isLocal) ||
      IN_CAPITALS.test(text) ||
      ASKS_TO_BE_REPLACED.test(server.value?.description ?? "");
    const doubt = (why: string): Error => notGiven(server, url, why);
    if (isRelative && (FILE_HOST.test(url.hostname) || url.origin !== asked.origin)) {
      throw doubt("that is only where the description lies");
    }
    // The person has named this host themselves.
    if (url.origin === asked.origin) return url;
    if (URL.parse(withOtherValues, base)?.origin !== url.origin) throw doubt("that is only the default of a variable");
    if (isMadeUp) throw doubt("that looks like a placeholder");
    return url;
  }
}

function notGiven({ source, path }: Part<unknown>, url: URL, why: string): Error {
  const text = `the server is ${oneLine(textOf(url), 200)}, but ${why}. Give --base-url, to say where the credential may go`;
  return faultAt(source, path, text);
}

function textOf(url: URL): string {
  return (url.origin + url.pathname).replace(/\/$/, "");
}

function siteOf({ hostname }: URL): string {
  return parseHost(hostname, { allowPrivateDomains: true }).domain ?? hostname;
}
