// Registering an A2A agent: finds its card, and settles where its credentials may go. The card is never read again.
import { A2A_PROTOCOL_VERSION, A2A_VERSION_HEADER, AGENT_CARD_PATH, type AgentCard } from "@a2a-js/sdk";
import { CuebusError, readAll } from "@cuebus/system";
import { overLimit, type Received, refusePrivate } from "../network.ts";
import { mayBePrivate } from "../oauth/fetch.ts";
import type { Runtime } from "../runtime.ts";
import { Access } from "../secrets/access.ts";
import { addCredentials, type Credential } from "../secrets/credentials.ts";
import {
  credentialsBeforeReading,
  credentialsOf,
  givenCredentials,
  missingCredentials,
  tokenPlacement,
} from "../secrets/placing.ts";
import type { ReadSource, Request, SourceOf } from "../source.ts";
import { httpUrl } from "../urls.ts";
import { badCard, cardIn, chooseInterface, descriptionOf, securityIn } from "./card.ts";
import { clientOf } from "./connection.ts";
import { followingRedirects } from "./redirects.ts";

const MAX_CARD_BYTES = 2 ** 20;
const OLDER_CARD_PATH = ".well-known/agent.json";

export async function readAgent(
  runtime: Runtime,
  request: Request,
  source: SourceOf<"a2a">,
  signal: AbortSignal,
): Promise<ReadSource> {
  const given = httpUrl(source.url, "agent's URL");
  const baseUrl = source.baseUrl === undefined ? undefined : httpUrl(source.baseUrl, "base URL");
  const card = await findCard(given, (url) => get(runtime, request, given, url, signal));
  const target = chooseInterface(card, given, baseUrl);
  const endpoint = new URL(target.url);

  const isGiven = endpoint.origin === (baseUrl ?? given).origin;
  if (!isGiven && (givenCredentials(request).length > 0 || request.oauth)) {
    const text = `The card at ${given.origin} says that the agent is at ${endpoint.origin}, so its credential would go there.`;
    throw new CuebusError("invalid", "OTHER_ORIGIN", `${text} If that is right, add --base-url ${endpoint.origin}`);
  }
  const isVouched = mayBePrivate({ ...request, given: [baseUrl ?? given] }, endpoint);
  if (!isVouched) await refusePrivate(endpoint);

  const security = securityIn(card);
  const credentials = credentialsOf(request, security);
  const authorized = await request.authorize({ urls: [endpoint], security });
  const keys = { credentials, env: {}, target, urlKeys: request.urlKeys, oauth: authorized?.client };
  // A public card may keep what the agent does to itself. Only that is taken from the extended one, if it can be had.
  let extended: AgentCard | undefined;
  if (card.capabilities?.extendedAgentCard && (credentials.length > 0 || authorized) && !request.description) {
    const access = new Access(runtime, { ...request, target, byOperator: isVouched }, keys, authorized?.tokens);
    const { transport, protocolVersion } = await clientOf(access, target, request.tenant);
    const options = { signal, serviceParameters: { [A2A_VERSION_HEADER]: protocolVersion } };
    extended = await transport.getExtendedAgentCard({ tenant: "" }, options).catch(() => undefined);
  }
  return {
    title: descriptionOf(extended?.description ? extended : card),
    keys,
    authorized,
    missing: missingCredentials(security, authorized ? [...credentials, tokenPlacement("a2a")] : credentials),
    isVouched,
  };
}

async function findCard(given: URL, get: (url: URL) => Promise<Received>): Promise<AgentCard> {
  const below = (path: string): URL =>
    new URL(`${given.origin}${given.pathname.replace(/\/$/, "")}/${path}${given.search}`);
  const atRoot = new URL(`/${AGENT_CARD_PATH}`, given);
  const places = given.pathname.endsWith(".json")
    ? [given]
    : [below(AGENT_CARD_PATH), given, below(OLDER_CARD_PATH), ...(given.pathname === "/" ? [] : [atRoot])];
  const faults: string[] = [];
  for (const url of places) {
    const { status, headers, body } = await get(url);
    const isJson = status === 200 && !/event-stream|html/.test(String(headers["content-type"]));
    const bytes = isJson && (await readAll(body, MAX_CARD_BYTES, () => overLimit("The agent's card", MAX_CARD_BYTES)));
    body.destroy();
    const card = bytes ? cardIn(await new Response(new Uint8Array(bytes)).json().catch(() => undefined)) : undefined;
    // A host may have many agents, and a mistyped path must not give the one at its root.
    if (card && (url !== atRoot || isAt(card, given))) return card;
    const advice = status === 401 || status === 403 ? " (it wants a valid credential: --secret-env VAR)" : "";
    faults.push(`${url.pathname} ${status === 200 ? "is not its card" : `answered HTTP ${status}${advice}`}`);
  }
  throw badCard(`${given.origin} has no A2A card for this address: ${faults.join("; ")}.`);
}

function isAt({ supportedInterfaces }: AgentCard, given: URL): boolean {
  const pathOf = (url: URL | null): string | undefined => url?.pathname.replace(/\/$/, "");
  return supportedInterfaces.some(({ url }) => pathOf(URL.parse(url, given.href)) === pathOf(given));
}

/** Only the card says where a credential belongs, so it is sent only if the card cannot be had without. */
function get({ network }: Runtime, request: Request, given: URL, first: URL, signal: AbortSignal): Promise<Received> {
  const headers = { accept: "application/json", "a2a-version": A2A_PROTOCOL_VERSION };
  return followingRedirects(first, async (url) => {
    const reach = mayBePrivate({ ...request, given: [given] }, url) ? "any" : "public";
    const send = (credentials: Credential[]): Promise<Received> =>
      network.send({ method: "GET", ...addCredentials({ url, headers }, credentials) }, reach, request.tenant, signal);
    const reply = await send([]);
    const { oauth } = request;
    if (![401, 403].includes(reply.status) || url.origin !== given.origin) return reply;
    reply.body.destroy();
    const known = credentialsBeforeReading(request);
    const token =
      (oauth?.tokenUrl ?? oauth?.issuer) && (await request.authorize({ urls: [given] }))?.tokens.accessToken;
    if (token) return send([...known, { scheme: "bearer", secret: token }]);
    return known.length > 0 ? send(known) : reply;
  });
}
