// How a credential is put on a request, and which texts would give it away.
import type { GivenCredential, Placement, Scheme, Target } from "@cuebus/registry";
import { CuebusError } from "@cuebus/system";

const MAX_SECRET_LENGTH = 16_384;
const TOKEN = /^[!#$%&'*+.^_`|~\w-]{1,200}$/;
const VARIABLE = /^[A-Za-z_]\w{0,199}$/;
/** GitHub, GitLab and Gitea take a token as the password of any user; GitHub's apps need this one. */
const GIT_USER = "x-access-token";
const OVER_HTTP: Scheme[] = ["bearer", "basic", "header", "query", "cookie"];
const SCHEMES: Record<Target["kind"], Scheme[]> = {
  openapi: OVER_HTTP,
  mcp_http: OVER_HTTP,
  a2a: OVER_HTTP,
  mcp_stdio: ["env"],
  host: ["auto", ...OVER_HTTP],
};

export interface Credential extends Placement {
  secret: string;
}

export interface Outgoing {
  url: URL;
  /** Names in lower case. */
  headers: Record<string, string | string[]>;
}

/** Settles what the caller left open, and refuses what could not be sent. `described`: what the API itself asks for. */
export function settleCredential(given: GivenCredential, kind: Target["kind"], described?: Placement): Credential {
  const allowed = SCHEMES[kind];
  const usual = given.name && kind !== "mcp_stdio" ? "basic" : (described?.scheme ?? allowed[0] ?? "bearer");
  const scheme = given.scheme ?? usual;
  const name = given.name ?? (scheme === described?.scheme ? described.name : undefined);
  const trimmed = given.secret.trim();
  const secret = scheme === "bearer" ? trimmed.replace(/^Bearer\s+/i, "") : trimmed;
  if (!allowed.includes(scheme))
    refuseCredential(`The scheme ${scheme} does not fit this kind of API: use ${allowed.join(", ")}.`);
  if (secret === "") refuseCredential("The secret is empty.");
  if (secret.length > MAX_SECRET_LENGTH) refuseCredential(`The secret is longer than ${MAX_SECRET_LENGTH} characters.`);
  if (scheme !== "env" && /\p{Cc}/u.test(secret))
    refuseCredential("The secret holds a line break or another control character.");
  if (!["env", "basic", "query"].includes(scheme) && /[^ -~]/.test(secret)) {
    refuseCredential("The secret holds a character that is not ASCII, which an HTTP header cannot carry.");
  }
  if (scheme === "env" && !VARIABLE.test(name ?? "")) refuseCredential("Name the variable that is to hold the secret.");
  if ((scheme === "header" || scheme === "cookie") && !TOKEN.test(name ?? ""))
    refuseCredential(`Give the ${scheme} a valid name.`);
  if (scheme === "query" && !name) refuseCredential("Name the query parameter that is to hold the secret.");
  if (scheme === "basic" && name?.includes(":")) refuseCredential("A user's name cannot hold a colon.");
  return { scheme, name, secret };
}

export function refuseCredential(text: string): never {
  throw new CuebusError("invalid", "INVALID_CREDENTIAL", text);
}

/** Replaces whatever the request had in the credentials' places. */
export function addCredentials({ url, headers }: Outgoing, credentials: Credential[], isGit = false): Outgoing {
  return credentials.reduce((request, credential) => addCredential(request, credential, isGit), { url, headers });
}

function addCredential({ url, headers }: Outgoing, credential: Credential, isGit: boolean): Outgoing {
  const { scheme, name = "", secret } = credential;
  const withHeader = (header: string, value: string): Outgoing => ({ url, headers: { ...headers, [header]: value } });
  if (scheme === "header") return withHeader(name.toLowerCase(), secret);
  if (scheme === "cookie") {
    const others = [headers.cookie ?? []].flat().flatMap((line) => line.split(/;\s*/));
    return withHeader(
      "cookie",
      [`${name}=${secret}`, ...others.filter((pair) => !pair.startsWith(`${name}=`))].join("; "),
    );
  }
  if (scheme === "query") {
    // The other pairs keep their bytes, which URLSearchParams would spell anew.
    const pairs = url.search.slice(1).split("&");
    const others = pairs.filter((pair) => pair !== "" && !new URLSearchParams(pair).has(name));
    const signed = new URL(url);
    signed.search = [...others, `${encodeURIComponent(name)}=${encodeURIComponent(secret)}`].join("&");
    return { url: signed, headers };
  }
  const isBasic = scheme === "basic" || (scheme === "auto" && isGit);
  const value = isBasic ? `Basic ${Buffer.from(loginOf(credential)).toString("base64")}` : `Bearer ${secret}`;
  return withHeader("authorization", value);
}

/** A secret with no user and no colon is a key that takes the user's place, as Stripe's does. */
function loginOf({ scheme, name, secret }: Credential): string {
  if (name) return `${name}:${secret}`;
  if (secret.includes(":")) return secret;
  return scheme === "auto" ? `${GIT_USER}:${secret}` : `${secret}:`;
}

/** The secret, and those parts of it that are secrets in themselves. None spans a line. */
export function secretsOf(credential: Credential): string[] {
  const { scheme, name, secret } = credential;
  const texts = secret.split(/[\r\n]+/).map((line) => line.trim());
  if (scheme === "header") texts.push(secret.slice(secret.lastIndexOf(" ") + 1));
  if (scheme === "basic" || scheme === "auto") {
    const login = loginOf(credential);
    const [user, password] = [login.slice(0, login.indexOf(":")), login.slice(login.indexOf(":") + 1)];
    texts.push(login, password);
    if (!name && password.length <= 1) texts.push(user);
  }
  return texts;
}
