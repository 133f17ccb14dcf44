// Tells the keys from the settings in what nobody has called a credential: URLs, commands and variables.
import type { Target } from "./apis.ts";

const MARK = "[secret";
const MIN_LENGTH = 4;
const MIN_RANDOM_LENGTH = 12;
const SECRET_WORD =
  /^(\w*(secret|token|password|passwd|passphrase|apikey|accesskey)|key|pass|pwd|pat|auth|authorization|bearer|credentials?|cookie|sig|signature|sk)$/;
/** The last word of a name whose value tasks need to see, or that turns up in ordinary text. */
const SETTING_WORD =
  /^(env|environment|mode|level|type|format|transport|region|zone|tz|timezone|lang|language|locale|version|model|name|user|username|login|email|id|ids|owner|org|team|project|repo|branch|bucket|db|database|schema|host|hostname|domain|port|dir|directory|folder|root|home|file|path|timeout|tools|toolsets|scopes?|method|provider)$/;
/** Keys that open nothing. */
const PLAIN_KEY = /(^| )(project|space|issue|sort|primary|partition|public|cache) key$/;
const PLAIN_VALUE =
  /^(true|false|yes|no|on|off|none|null|enabled|disabled|default|production|development|localhost|[\d.]{1,7})$/i;
const FILE_PATH = /^(~|\.{0,2})\/[^\n+=]*$/;
/** What follows one of these in a path says whose things are meant, and comes up in calls and replies. */
const COLLECTION =
  /^(accounts?|projects?|subscriptions|resourcegroups|tenants?|org(anization)?s?|workspaces?|teams?|zones|users|apps|spaces|databases|deployments|repos|realms|environments|jira|confluence)$/i;
/** A word, a version, a date's part, a word with a small number or a year, or a short form such as `b2b`. */
const READABLE_PIECE =
  /^([a-z]{0,15}\d{0,2}|v\d{1,2}[a-z]{1,7}\d{0,2}|\d{1,8}|[a-z]{4,15}(36[05]|20\d\d)|[a-z]{1,2}2[a-z]|[a-z](8|1\d)[a-z])$/i;
/** Before one of these, `secret` or `token` says what a service is about. */
const ABOUT_KEYS = / (management|managers?|services?|server|store|vault|gateway|requests|exchange|reset|api)( v\d+)?$/;
/** A flag that takes no value, so what follows it is something else. */
const SWITCH = /^(no|skip|disable|enable|use|with|without|allow|require)-/;
/** As in the connection strings of ODBC, JDBC and libpq. */
const PASSWORDS = /(?:^|[\s;])(?:password|pwd|\w{0,20}(?:secret|accountkey|accesskey))=('[^']*'|{[^{}]*}|[^\s;]+)/gi;
const URLS = /\b[a-z][a-z\d+]{0,20}:\/\/[^\s"'<>\\]+/gi;
const ASSIGNMENTS = /(?:^|\s)(?:--?([\w-]{1,60})[= ]|(\w{1,60})=)(?:"([^"]*)"|'([^']*)'|([^\s-]\S*))/g;

export interface FoundKeys {
  /** Guarded wherever the tenant's tasks send or read. */
  sure: string[];
  /** Masked only in the API's own replies, since they may be ordinary words. */
  likely: string[];
}

const NONE: FoundKeys = { sure: [], likely: [] };
const sure = (texts: string[]): FoundKeys => ({ sure: texts, likely: [] });
const likely = (texts: string[]): FoundKeys => ({ sure: [], likely: texts });

export function joinKeys(all: FoundKeys[]): FoundKeys {
  const usable = (texts: string[]): string[] => [
    ...new Set(texts.filter((text) => text.length >= MIN_LENGTH && !text.includes(MARK))),
  ];
  return { sure: usable(all.flatMap((keys) => keys.sure)), likely: usable(all.flatMap((keys) => keys.likely)) };
}

/** The words of a name, in lower case, however it joins them. */
export function wordsOf(name: string): string[] {
  return (name.replace(/([a-z\d])([A-Z])/g, "$1 $2").match(/[a-z\d]+/gi) ?? []).map((word) => word.toLowerCase());
}

/** A value is taken for a secret unless it, or its name, shows that it is a setting. None spans a line. */
export function keysInValue(name: string, given: string): FoundKeys {
  const value = given.trim();
  const words = wordsOf(name);
  const last = words.at(-1) ?? "";
  const hints = words.filter((word) => SECRET_WORD.test(word) || word === "session");
  // SLACK_TOKEN_USER and SESSION_ID may be either, and their values tell.
  const isDisguised = hints.some((word) => word !== "auth") && isRandom(value);
  const isSetting = (SETTING_WORD.test(last) || PLAIN_KEY.test(words.join(" "))) && !isDisguised;
  const isNamed = !isSetting && hints.length > 0;
  // A key in base64 can begin with a slash.
  const isPath = FILE_PATH.test(value) && (!SECRET_WORD.test(last) || /\.\w{1,5}$/.test(value) || !isRandom(value));
  if (isPath || (PLAIN_VALUE.test(value) && !(isNamed && /^\d+$/.test(value) && SECRET_WORD.test(last)))) return NONE;
  const urls = value.match(URLS) ?? [];
  const inParts = [...urls.map(keysInUrl), ...passwordsIn(value)];
  if (isSetting || (urls[0] === value && !SECRET_WORD.test(last))) return joinKeys(inParts);
  const lines = value.split(/[\r\n]+/).map((line) => line.trim());
  const within = sure(randomWordsIn(value.replace(URLS, " ")));
  const isSure = isNamed && lines.length === 1 && (SECRET_WORD.test(last) ? !mayBeWord(value) : isRandom(value));
  const whole = isSure ? sure(lines) : likely(lines.filter((line) => isNamed || line.length >= 8));
  return joinKeys([whole, within, ...inParts]);
}

function passwordsIn(text: string): FoundKeys[] {
  return [...text.matchAll(PASSWORDS)].map(([, value = ""]) => password(value.replace(/^['{](.*)['}]$/, "$1")));
}

const mayBeWord = (text: string): boolean => /^[a-z]{0,11}$/i.test(text);
const password = (text: string): FoundKeys => (mayBeWord(text) ? likely : sure)([text]);

/** A database's password is often pasted with its `/`, `?` or `#` unescaped, and so seems to end the host. */
function loginOf(url: string): string {
  const isWeb = /^[\w+]*(http|ws)s?:/i.test(url);
  const rest = url.slice(url.indexOf("//") + 2);
  const mayBeUnescaped = !isWeb && /^[^/?#:@]*:(?!\d+([/?,;]|$))/.test(rest);
  const start = mayBeUnescaped ? rest.replace(/\?\w+=.*/, "") : rest.replace(/[/?#].*/, "");
  return start.slice(0, Math.max(0, start.lastIndexOf("@")));
}

/** Its password, the steps of its path that look like keys, and such values of its query, as they are written. */
export function keysInUrl(text: string): FoundKeys {
  const login = loginOf(text);
  const [user = "", given = ""] = login.split(/:(.*)/);
  const [, path = "", query = ""] = /^[^/]*\/\/[^/?#]*([^?#]*)\??([^#]*)/.exec(text.replace(`//${login}@`, "//")) ?? [];
  // A package's source names an owner and a commit.
  const steps = text.startsWith("git+") ? [] : path.split("/");
  const inPath = steps.filter((step, at) => !COLLECTION.test(steps[at - 1] ?? "") && isRandom(decoded(step)));
  const inQuery = query.split("&").map((pair) => {
    const [name = "", value = name] = pair.split(/=(.*)/);
    const keys = value.includes("://") ? NONE : keysInValue(name === value ? "" : name, value);
    // Unlike a variable's, most values here are settings.
    return wordsOf(name).some((word) => SECRET_WORD.test(word)) || isRandom(decoded(value)) ? keys : NONE;
  });
  return joinKeys([
    sure(inPath.flatMap((step) => [step, ...randomWordsIn(decoded(step))])),
    sure(randomWordsIn(user)),
    // Masking the `postgres` of postgres:postgres wherever it stands would only show what it is.
    given === user && mayBeWord(given) ? likely([login]) : password(given),
    ...inQuery,
  ]);
}

/** `declared`: parts of its URL that are known to be keys. */
export function keysInTarget(target: Target, declared: string[] = []): FoundKeys {
  if (target.kind === "host") return NONE;
  if (target.kind === "mcp_stdio") {
    const assigned = [...target.command.matchAll(ASSIGNMENTS)].flatMap(([, flag, variable, ...value]) => {
      const name = flag ?? variable ?? "";
      const isSecret = wordsOf(name).some((word) => SECRET_WORD.test(word)) || name === "header";
      const text = value.join("");
      // The shell reads such a value from a variable.
      if (text.includes("$")) return [];
      return isSecret && !SWITCH.test(name) ? [keysInValue(name, text)] : passwordsIn(text);
    });
    return joinKeys([...assigned, ...(target.command.match(URLS) ?? []).map(keysInUrl)]);
  }
  const urls = target.kind === "openapi" ? target.servers : [target.url];
  const spelled = declared.flatMap((key) => [key, encodeURI(key.toWellFormed())]);
  const present = spelled.filter((key) => urls.some((url) => splitAtPath(url)[1].includes(key)));
  return joinKeys([sure(present), ...urls.map(keysInUrl)]);
}

/** The target as it may be stored and shown. Each key has a mark of its own, so that servers stay apart. */
export function withoutKeys(target: Target, declared?: string[]): Target {
  const { sure, likely } = keysInTarget(target, declared);
  const keys = [...sure, ...likely].sort((a, b) => b.length - a.length);
  if (keys.length === 0 || target.kind === "host") return target;
  const pattern = new RegExp(keys.map(RegExp.escape).join("|"), "g");
  const numbers = new Map<string, number>();
  const hide = (text: string): string =>
    text.replace(pattern, (key) => {
      const number = numbers.get(key) ?? numbers.size + 1;
      numbers.set(key, number);
      return `${MARK}${number === 1 ? "" : number}]`;
    });
  const hideInUrl = (url: string): string => splitAtPath(url)[0] + hide(splitAtPath(url)[1]);
  if (target.kind === "mcp_stdio") return { ...target, command: hide(target.command) };
  if (target.kind !== "openapi") return { ...target, url: hideInUrl(target.url) };
  return { ...target, servers: target.servers.map(hideInUrl) };
}

/** For one who may see no key in it. Any part of its path or query may be one, whatever it looks like. */
export function originOnly(url: string): string {
  const [origin, rest] = splitAtPath(url);
  return rest.length > 1 ? `${origin}/…` : url;
}

/** As a text may quote it. The path of a bare origin is none. */
export function pathsOf(target: Target): string[] {
  const path = target.kind === "mcp_http" && splitAtPath(target.url)[1].replace(/\/?([?#].*)?$/, "");
  return path ? [path] : [];
}

/** Without any step of the URL's path, or value of its query. That garbles ordinary words, so it is for errors. */
export function withoutPartsOf(url: string, text: string): string {
  const [path = "", query = ""] = splitAtPath(url)[1].split(/\?(.*)/);
  const written = [...path.split("/"), ...query.split("&").map((pair) => pair.replace(/^[^=]*=(?=[^=])/, ""))];
  const parts = written.filter(Boolean).flatMap((part) => [part, decoded(part), encodeURIComponent(part)]);
  const patterns = parts
    .sort((a, b) => b.length - a.length)
    .map((part) => (part.length < MIN_LENGTH ? `(?<!\\w)${RegExp.escape(part)}(?!\\w)` : RegExp.escape(part)));
  return parts.length > 0 ? text.replace(new RegExp(patterns.join("|"), "g"), "…") : text;
}

function splitAtPath(url: string): [origin: string, rest: string] {
  const [origin = ""] = /^[^/]*\/\/[^/?#]*/.exec(url) ?? [];
  return [origin, url.slice(origin.length)];
}

function randomWordsIn(text: string): string[] {
  return (text.replaceAll("\\n", " ").match(/[\w.~+/-]+/g) ?? []).filter(
    (word) => isRandom(word) && !FILE_PATH.test(word),
  );
}

/** Whether a text is long, and is either not made of words or calls itself a key. */
function isRandom(text: string): boolean {
  if (text.length < MIN_RANDOM_LENGTH) return false;
  const pieces = text.split(/[^a-z\d]+/i);
  const isReadable = pieces.every((piece) => {
    const humps = piece.split(/(?<=[a-z])(?=[A-Z])/);
    const areWords = humps.every((hump) => READABLE_PIECE.test(hump) || isCompound(hump));
    return areWords && (humps.length === 1 || piece.length >= 4 * humps.length);
  });
  const words = wordsOf(text);
  const saysSo = words.some((word) => SECRET_WORD.test(word) && !word.startsWith("auth"));
  return !isReadable || (text.length >= 16 && saysSo && !ABOUT_KEYS.test(words.join(" ")));
}

/** Words that run together, as in `customermanagement`. Few strings of random letters can be spoken. */
function isCompound(piece: string): boolean {
  if (!/^[A-Za-z][a-z]{15,39}$/.test(piece) || /secret|token|passw|key$|[^aeiouy]{6}/i.test(piece)) return false;
  const count = (letters: RegExp): number => piece.match(letters)?.length ?? 0;
  return (
    count(/[aeiouy]/gi) >= piece.length / 4 &&
    count(/[jkqvwxz]/gi) <= piece.length / 8 &&
    count(/[etsrn]/gi) >= piece.length / 3
  );
}

function decoded(text: string): string {
  return new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? text;
}
