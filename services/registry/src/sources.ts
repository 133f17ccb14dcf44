// What each kind of API is made from when it is registered.
import { lookup } from "node:dns/promises";
import { targetOf, withoutBrackets } from "@cuebus/protocol/hosts";
import { isPrivateAddress, type Placement, type Registration, type Target } from "@cuebus/registry";
import { CuebusError } from "@cuebus/system";
import type { StoredCatalog } from "./catalog/stored.ts";
import { privateAddressError } from "./network.ts";
import { createLoader, urlOfFile } from "./openapi/files.ts";
import { readDescription } from "./openapi/read.ts";
import type { Runtime } from "./runtime.ts";
import { addCredential, type Credential, settleCredential } from "./secrets/credentials.ts";
import type { Keys } from "./secrets/keyring.ts";

const MAX_SERVERS = 100;

type Request = Registration & { revision: string };
type SourceOf<Kind> = Extract<Registration["source"], { kind: Kind }>;

export interface ReadSource {
  target: Target;
  title: string;
  catalog?: StoredCatalog;
  keys: Keys;
}

export async function readSource(runtime: Runtime, request: Request, signal: AbortSignal): Promise<ReadSource> {
  const { source, byOperator } = request;
  if (source.kind === "openapi") return readOpenApi(runtime, request, source, signal);
  const credential = credentialOf(request);
  if (source.kind === "host") {
    const url = httpUrl(source.url.includes("://") ? source.url : `https://${source.url}`, "host");
    if (!targetOf(url)) throw invalid(`${url.host} is not one host's name or address.`);
    if (url.pathname !== "/" || url.search) throw invalid(`A host is registered as a whole: give just ${url.origin}.`);
    if (!byOperator) await refusePrivate(url);
    return { target: { kind: "host", origin: url.origin }, title: "", keys: { credential, env: {} } };
  }
  const target = source.kind === "mcp_http" ? httpTarget(source) : stdioTarget(source, byOperator);
  const keys = { credential, env: source.kind === "mcp_stdio" ? source.env : {} };
  const { title, catalog } = await runtime.mcp.describe({ ...request, target, keys }, signal);
  if (catalog.operationCount === 0) throw invalid("The MCP server has no tools.");
  return { target, title, catalog, keys };
}

function httpTarget({ url }: SourceOf<"mcp_http">): Target {
  return { kind: "mcp_http", url: httpUrl(url, "MCP server's URL").href };
}

function stdioTarget({ command, directory }: SourceOf<"mcp_stdio">, byOperator: boolean): Target {
  if (!byOperator) {
    const text = "A stdio server runs on the registry's host, so only an operator's key may register one.";
    throw new CuebusError("forbidden", "OPERATOR_ONLY", text);
  }
  if (command.trim() === "") throw invalid("The MCP server's command is empty.");
  return { kind: "mcp_stdio", command, directory };
}

async function readOpenApi(
  { network }: Runtime,
  request: Request,
  source: SourceOf<"openapi">,
  signal: AbortSignal,
): Promise<ReadSource> {
  const [first] = source.files;
  if ((first === undefined) === (source.url === undefined)) throw invalid("Give a description's files or its URL.");
  const root = first ? urlOfFile(first) : httpUrl(source.url ?? "", "description's URL");
  root.hash = "";
  const baseUrl = source.baseUrl === undefined ? undefined : httpUrl(source.baseUrl, "base URL");
  if (baseUrl?.search || baseUrl?.hash) throw invalid("A base URL has no query or fragment.");

  const load = createLoader(source.files, (url, isRedirected) => {
    // An operator vouches for the URL that they gave, not for wherever its text points.
    const reach = request.byOperator && url.origin === root.origin ? "any" : "public";
    // Only the base URL is known to be the API's own, and so to be owed its credential.
    const credential = url.origin === baseUrl?.origin && !isRedirected ? credentialOf(request) : undefined;
    const headers = { accept: "application/json, application/yaml, */*;q=0.8" };
    return network.send(
      { method: "GET", ...addCredential({ url, headers }, credential) },
      reach,
      request.tenant,
      signal,
    );
  });
  async function place(described?: Placement): Promise<Placement | undefined> {
    const credential = credentialOf(request, described);
    return credential && { scheme: credential.scheme, name: credential.name };
  }
  const options = { load, baseUrl, place, caller: callerOf(request), signal };
  const { title, catalog, servers, described } = await readDescription(root, options);
  if (servers.length > MAX_SERVERS) throw invalid(`The description has over ${MAX_SERVERS} servers. Give a base URL.`);
  if (!request.byOperator) await Promise.all(servers.map((server) => refusePrivate(new URL(server))));
  const keys = { credential: credentialOf(request, described), env: {} };
  return { target: { kind: "openapi", servers }, title, catalog, keys };
}

const callerOf = ({ tenant, name }: Request): string[] => [tenant, "apis", name];

function credentialOf({ credential, source }: Request, described?: Placement): Credential | undefined {
  return credential && settleCredential(credential, source.kind, described);
}

function httpUrl(text: string, what: string): URL {
  const url = URL.parse(text.trim());
  // The text is not repeated, since it may hold a password.
  if (!url || !/^https?:$/.test(url.protocol)) throw invalid(`The ${what} must start with http:// or https://.`);
  if (url.username || url.password) throw invalid(`The ${what} holds a login. Give that as the credential instead.`);
  return url;
}

/** For an early answer. What binds is the check at each connection, so a name that does not resolve yet may pass. */
async function refusePrivate({ hostname }: URL): Promise<void> {
  const found = await lookup(withoutBrackets(hostname), { all: true }).catch(() => []);
  if (found.some(({ address }) => isPrivateAddress(address))) throw privateAddressError(hostname);
}

function invalid(text: string): CuebusError {
  return new CuebusError("invalid", "INVALID_API", text);
}
