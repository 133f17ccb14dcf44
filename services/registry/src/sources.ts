// What each kind of API is made from when it is registered.
import { targetOf } from "@cuebus/protocol/hosts";
import { ONLY_THE_OPERATOR, type Placement, type Target, withoutKeys } from "@cuebus/registry";
import { CuebusError } from "@cuebus/system";
import { type Received, refusePrivate } from "./network.ts";
import { createLoader, type Get, urlOfFile } from "./openapi/files.ts";
import { readDescription } from "./openapi/read.ts";
import type { Security } from "./openapi/security.ts";
import type { Runtime } from "./runtime.ts";
import { Access } from "./secrets/access.ts";
import { addCredentials, type Credential } from "./secrets/credentials.ts";
import { credentialsBeforeReading, credentialsOf, missingCredentials, tokenPlacement } from "./secrets/placing.ts";
import type { ReadSource, Request, SourceOf } from "./source.ts";
import { httpUrl, invalidApi } from "./urls.ts";

const MAX_SERVERS = 100;
const MAX_SERVERS_LENGTH = 50_000;

export async function readSource(runtime: Runtime, request: Request, signal: AbortSignal): Promise<ReadSource> {
  const { source, byOperator } = request;
  if (source.kind === "openapi") return readOpenApi(runtime, request, source, signal);
  if (source.kind === "a2a") return (await import("./a2a/source.ts")).readAgent(runtime, request, source, signal);
  const credentials = credentialsOf(request);
  if (source.kind === "host") {
    const url = httpUrl(source.url.includes("://") ? source.url : `https://${source.url}`, "host");
    if (!targetOf(url)) throw invalidApi(`${url.host} is not one host's name or address.`);
    if (url.pathname !== "/" || url.search)
      throw invalidApi(`A host is registered as a whole: give just ${url.origin}.`);
    if (!byOperator) await refusePrivate(url);
    const authorized = await request.authorize({ urls: [url] });
    const target = { kind: "host" as const, origin: url.origin };
    return { title: "", keys: { credentials, env: {}, target, oauth: authorized?.client }, authorized };
  }
  const target = source.kind === "mcp_http" ? httpTarget(source) : stdioTarget(source, byOperator);
  const urls = target.kind === "mcp_http" ? [new URL(target.url)] : undefined;
  if (!urls && request.oauth) throw invalidApi("A stdio server takes its credentials as variables, not by OAuth.");
  const authorized = urls && (await request.authorize({ urls, isMcp: true }));
  const env = source.kind === "mcp_stdio" ? source.env : {};
  const keys = { credentials, env, target, urlKeys: request.urlKeys, oauth: authorized?.client };
  const access = new Access(runtime, { ...request, target }, keys, authorized?.tokens);
  const { title, catalog } = await runtime.mcp.describe({ ...request, target, access }, signal);
  if (catalog.operationCount === 0) throw invalidApi("The MCP server has no tools.");
  return { title, catalog, keys, authorized };
}

function httpTarget({ url }: SourceOf<"mcp_http">): Target {
  return { kind: "mcp_http", url: httpUrl(url, "MCP server's URL").href };
}

function stdioTarget({ command, directory }: SourceOf<"mcp_stdio">, byOperator: boolean): Target {
  if (!byOperator) {
    const text = `A stdio server runs on the registry's host. ${ONLY_THE_OPERATOR}`;
    throw new CuebusError("forbidden", "OPERATOR_ONLY", text);
  }
  if (command.trim() === "") throw invalidApi("The MCP server's command is empty.");
  return { kind: "mcp_stdio", command, directory };
}

async function readOpenApi(
  { network }: Runtime,
  request: Request,
  source: SourceOf<"openapi">,
  signal: AbortSignal,
): Promise<ReadSource> {
  const [first] = source.files;
  if ((first === undefined) === (source.url === undefined)) throw invalidApi("Give a description's files or its URL.");
  const root = first ? urlOfFile(first) : httpUrl(source.url ?? "", "description's URL");
  root.hash = "";
  const baseUrl = source.baseUrl === undefined ? undefined : httpUrl(source.baseUrl, "base URL");
  if (baseUrl?.search || baseUrl?.hash) throw invalidApi("A base URL has no query or fragment.");

  const getFile: Get = async (url, isRedirected) => {
    // An operator vouches for the URL that they gave, not for wherever its text points.
    const reach = request.byOperator && url.origin === root.origin ? "any" : "public";
    const headers = { accept: "application/json, application/yaml, */*;q=0.8" };
    const get = (credentials: Credential[]): Promise<Received> =>
      network.send({ method: "GET", ...addCredentials({ url, headers }, credentials) }, reach, request.tenant, signal);
    // Only the base URL is known to be the API's own, and so to be owed its credentials.
    if (url.origin !== baseUrl?.origin || isRedirected) return get([]);
    const known = credentialsBeforeReading(request);
    const reply = await get(known);
    if (![401, 403].includes(reply.status) || !request.oauth) return reply;
    reply.body.destroy();
    const secret = (await request.authorize({ urls: [baseUrl] }))?.tokens.accessToken ?? "";
    return get([...known, { scheme: "bearer", secret }]);
  };
  function advise(url: URL, isRedirected: boolean): string {
    if (isRedirected) return "No credential follows a redirect. Give the address that it led to.";
    if (url.origin !== baseUrl?.origin) {
      return `No credential was sent. If the API's own opens it, give that, and the API's address at ${url.origin} as --base-url. If not, download the description and add it as a file.`;
    }
    return "Check the credential, and say where it goes with --auth, such as header:X-Key. By default it is sent as a bearer token.";
  }
  const load = createLoader(source.files, getFile, advise);
  async function place(security: Security): Promise<Placement[]> {
    const placements = credentialsOf(request, security).map(({ scheme, name }) => ({ scheme, name }));
    return request.oauth ? [...placements, tokenPlacement("openapi")] : placements;
  }
  const options = { load, baseUrl, place, caller: callerOf(request), signal };
  const { title, catalog, servers, security } = await readDescription(root, options);
  if (servers.length > MAX_SERVERS || servers.join("").length > MAX_SERVERS_LENGTH) {
    throw invalidApi(
      `The description has over ${MAX_SERVERS} servers, or ${MAX_SERVERS_LENGTH} characters of them. Give a base URL.`,
    );
  }
  if (!request.byOperator) await Promise.all(servers.map((server) => refusePrivate(new URL(server))));
  const authorized = await request.authorize({ urls: servers.map((server) => new URL(server)), security });
  const { urlKeys } = request;
  const target = { kind: "openapi" as const, servers };
  const credentials = credentialsOf(request, security);
  const keys = { credentials, env: {}, target, urlKeys, oauth: authorized?.client, security };
  // The causes of skipped operations name the description's files.
  const files = first ? [] : [root.origin + root.pathname, new URL(".", root).href];
  const json = withoutUrlKeys(catalog.json, [...servers, ...files], urlKeys);
  const missing = missingCredentials(security, await place(security));
  return { title, catalog: { ...catalog, json }, keys, authorized, missing };
}

/** The catalogue is not encrypted. */
function withoutUrlKeys(json: Buffer, urls: string[], urlKeys: string[] | undefined): Buffer {
  const target = withoutKeys({ kind: "openapi", servers: urls }, urlKeys);
  const shown = new Map(urls.map((url, at) => [url, target.kind === "openapi" ? target.servers[at] : url]));
  const keyed = urls.filter((url) => shown.get(url) !== url).sort((a, b) => b.length - a.length);
  if (keyed.length === 0) return json;
  const pattern = new RegExp(keyed.map(RegExp.escape).join("|"), "g");
  return Buffer.from(json.toString().replace(pattern, (url) => shown.get(url) ?? url));
}

const callerOf = ({ tenant, name }: Request): string[] => [tenant, "apis", name];
