// What an agent's card says, and which of its interfaces to use. A card is a stranger's text.
import { AgentCard, type SecurityScheme } from "@a2a-js/sdk";
import { parseLegacyAgentCard } from "@a2a-js/sdk/compat/v0_3/client";
import { isLoopback } from "@cuebus/protocol/hosts";
import type { A2aTarget } from "@cuebus/registry";
import { CuebusError, isJsonObject, listSome, messageOf } from "@cuebus/system";
import { oneLine } from "../catalog/text.ts";
import { type Security, securityOf } from "../openapi/security.ts";
import { httpUrl } from "../urls.ts";

const BINDINGS = ["JSONRPC", "HTTP+JSON"] as const;
const MAX_TENANT = 200;
const ANY_ADDRESS = ["0.0.0.0", "[::]"];

export const badCard = (text: string): CuebusError => new CuebusError("invalid", "INVALID_AGENT_CARD", text);

/** Undefined for JSON that is no card at all. */
export function cardIn(json: unknown): AgentCard | undefined {
  if (!isJsonObject(json)) return undefined;
  const isCurrent = "supportedInterfaces" in json || "supported_interfaces" in json;
  if (!isCurrent && !("url" in json && "name" in json)) return undefined;
  const asOlder = (card: object): AgentCard =>
    parseLegacyAgentCard({ defaultInputModes: [], defaultOutputModes: [], capabilities: {}, ...card, skills: [] });
  try {
    if (!isCurrent) return asOlder(json);
    const card = AgentCard.fromJSON(json);
    if (!json.securitySchemes || Object.values(card.securitySchemes).some(({ scheme }) => scheme)) return card;
    // A card that serves both versions may have its security in the older form alone.
    const { securitySchemes, securityRequirements } = asOlder({
      securitySchemes: json.securitySchemes,
      security: json.security,
    });
    return { ...card, securitySchemes, securityRequirements };
  } catch (error) {
    throw badCard(`The agent's card is not in the form that A2A prescribes: ${messageOf(error)}`);
  }
}

export function descriptionOf({ description, name }: AgentCard): string {
  return [description, name].find((text) => typeof text === "string" && oneLine(text, 10)) ?? "An A2A agent.";
}

/**
 * The card's first of version 1.0, or else of 0.3, whose REST loses the names of files. One at an origin that the
 * caller gave comes before all others.
 */
export function chooseInterface(card: AgentCard, given: URL, baseUrl?: URL): A2aTarget {
  const needed = (card.capabilities?.extensions ?? []).filter(({ required }) => required);
  if (needed.length > 0) {
    throw badCard(`The agent requires extensions that cuebus lacks: ${some(needed.map(({ uri }) => uri))}.`);
  }
  const usable = card.supportedInterfaces.flatMap(({ url, protocolBinding, protocolVersion, tenant }) => {
    const binding = BINDINGS.find((name) => name === String(protocolBinding).toUpperCase());
    const version = versionOf(String(protocolVersion));
    if (!binding || !version || !/^https?:$/.test(URL.parse(String(url), given.href)?.protocol ?? "")) return [];
    const streams = card.capabilities?.streaming === true;
    return {
      kind: "a2a" as const,
      url: addressOf(String(url), given, baseUrl).href,
      binding,
      version,
      tenant,
      streams,
    };
  });
  const rank = ({ url, version, binding }: A2aTarget): number =>
    (new URL(url).origin === (baseUrl ?? given).origin ? 0 : 3) +
    (version === "1.0" ? 0 : 1 + BINDINGS.indexOf(binding));
  const [best] = usable.sort((a, b) => rank(a) - rank(b));
  if (!best) {
    const offered = card.supportedInterfaces.map(
      (one) => `${one.protocolBinding} ${one.protocolVersion} at ${one.url}`,
    );
    const spoken = "cuebus calls agents over HTTP, by JSONRPC or HTTP+JSON, in version 1.0 or 0.3.";
    throw badCard(`The agent's card offers ${some(offered) || "no interface"}. ${spoken}`);
  }
  if (best.tenant.length > MAX_TENANT) throw badCard(`The card's tenant is longer than ${MAX_TENANT} characters.`);
  return best;
}

function versionOf(text: string): A2aTarget["version"] | undefined {
  if (text === "" || /^1(\.|$)/.test(text)) return "1.0";
  // 0.2 has the same methods, and 0.3's libraries fill its number into cards.
  return /^0\.[23](\.|$)/.test(text) ? "0.3" : undefined;
}

/** A server behind a proxy or in a container often knows only the address that it listens on. */
function addressOf(written: string, given: URL, baseUrl: URL | undefined): URL {
  if (baseUrl && baseUrl.pathname !== "/") return baseUrl;
  const url = httpUrl(URL.parse(written, given.href)?.href ?? "", "address in the agent's card");
  const isLocal = isLoopback(url) || ANY_ADDRESS.includes(url.hostname);
  const isOwn = isLocal
    ? !isLoopback(given) || url.port === given.port
    : url.host === given.host && given.protocol === "https:";
  const origin = baseUrl?.origin ?? (isOwn ? given.origin : url.origin);
  return new URL(origin + url.pathname + url.search);
}

/** The card's security, which A2A has taken from OpenAPI. */
export function securityIn({ securitySchemes, securityRequirements }: AgentCard): Security {
  const options = securityRequirements.map(({ schemes }) =>
    Object.fromEntries(Object.entries(schemes).map(([id, { list }]) => [id, list])),
  );
  const isMutual = (id: string): boolean => securitySchemes[id]?.scheme?.$case === "mtlsSecurityScheme";
  const possible = options.filter((option) => !Object.keys(option).some(isMutual));
  if (possible.length === 0 && options.length > 0) {
    throw badCard("The agent requires a client certificate (mutual TLS), which cuebus cannot present.");
  }
  const schemes = Object.entries(securitySchemes).filter(([, { scheme }]) => scheme);
  return securityOf(
    schemes.map(([id, scheme]) => [id, inOpenApi(scheme)]),
    possible,
  );
}

function inOpenApi({ scheme }: SecurityScheme): object {
  switch (scheme?.$case) {
    case "apiKeySecurityScheme":
      return { type: "apiKey", in: String(scheme.value.location).toLowerCase(), name: scheme.value.name };
    case "httpAuthSecurityScheme":
      return { type: "http", scheme: scheme.value.scheme };
    case "oauth2SecurityScheme": {
      const { flows: { flow } = {}, oauth2MetadataUrl } = scheme.value;
      const flows = flow ? { [flow.$case]: flow.value } : {};
      return { type: "oauth2", flows, oauth2MetadataUrl: oauth2MetadataUrl || undefined };
    }
    case "openIdConnectSecurityScheme":
      return { type: "openIdConnect", openIdConnectUrl: scheme.value.openIdConnectUrl };
    default:
      return { type: "mutualTLS" };
  }
}

/** None is cut short, since a secret that was cut would not be masked. */
const some = (texts: string[]): string =>
  listSome(
    texts.map((text) => String(text).replace(/\s+/g, " ")),
    400,
  );
