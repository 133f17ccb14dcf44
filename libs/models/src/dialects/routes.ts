// Where a request goes, from an address as people paste it: a server's root, its base, or the URL of one call.
import type { Provider } from "@cuebus/protocol";
import { misconfigured } from "../settings.ts";

export type Api = Exclude<Provider, "local">;

export interface Call {
  url: URL;
  api: Api;
  model: string;
  /** The setting that holds the address. */
  setting: string;
}

/** The URL to post to. */
export type Route = (call: Call) => string;

const PATHS: Record<Api, string> = { openai: "/responses", chat: "/chat/completions", anthropic: "/v1/messages" };

const basePathOf = ({ url, api }: Call) =>
  url.pathname.replace(api === "anthropic" ? /(\/v1(\/messages)?)?\/*$/ : /(\/chat\/completions|\/responses)?\/*$/, "");

/** Ollama, LM Studio and the like print their root when they start. */
export const plainRoute = (call: Call, usualPath = ""): string =>
  call.url.origin + (basePathOf(call) || (call.api === "anthropic" ? "" : usualPath)) + PATHS[call.api];

/** What a gateway has put before a cloud's own paths. */
const prefixOf = (url: URL) => url.pathname.replace(/\/(openai|anthropic)(\/.*)?$|\/*$/, "");

export const AZURE_HOSTS = /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/;
/** The first dated version that has Responses. The `v1` paths take no dated version. */
const FIRST_WITH_RESPONSES = "2025-03-01";

export const azureRoute: Route = (call) => {
  const { url, api, model } = call;
  const version = url.searchParams.get("api-version");
  const query = version ? `?${new URLSearchParams({ "api-version": version })}` : "";
  const isAzures = AZURE_HOSTS.test(url.hostname);
  if (!isAzures && !/^\/$|\/(openai|anthropic)(\/|$)/.test(url.pathname)) return plainRoute(call) + query;
  const root = url.origin + (isAzures ? "" : prefixOf(url));
  if (api === "anthropic") return `${root}/anthropic${PATHS[api]}`;
  const isDated = version !== null && /^\d{4}-/.test(version);
  if (isDated && !url.pathname.includes("/openai/v1")) {
    if (api === "chat") return `${root}/openai/deployments/${segment(model)}${PATHS[api]}${query}`;
    if (version >= FIRST_WITH_RESPONSES) return `${root}/openai${PATHS[api]}${query}`;
  }
  return `${root}/openai/v1${PATHS[api]}${isDated ? "" : query}`;
};

export const bedrockRoute: Route = (call) => {
  const { url, api } = call;
  const root = url.origin + prefixOf(url).replace(/\/v1(\/.*)?$/, "");
  if (api === "anthropic") return `${root}/anthropic${PATHS[api]}`;
  if (url.pathname !== "/" && !url.pathname.includes("/anthropic")) return plainRoute(call);
  // Mantle has two surfaces, and most open models are on the other one.
  const path = api === "chat" && url.hostname.includes("bedrock-mantle") ? "/v1" : "/openai/v1";
  return root + path + PATHS[api];
};

export const vertexRoute: Route = (call) => {
  const { url, api, model, setting } = call;
  const [location] = /^.*\/projects\/[^/]+\/locations\/[^/]+/.exec(url.pathname) ?? [];
  if (!location) {
    throw misconfigured(`${setting} must name a project, as in ${url.origin}/v1/projects/PROJECT/locations/global.`);
  }
  if (api === "anthropic")
    return `${url.origin}${location}/publishers/anthropic/models/${segment(model)}:streamRawPredict`;
  // A longer path names an endpoint of the user's own.
  const isOwn = basePathOf(call) !== location && !/\/publishers\/(anthropic|google)\b/.test(url.pathname);
  return isOwn ? plainRoute(call) : `${url.origin}${location}/endpoints/openapi${PATHS[api]}`;
};

/** Whoever submits a task names its model, and must not thereby choose another path for our credentials. */
function segment(model: string): string {
  if (/^\w[\w.@:-]*$/.test(model)) return model;
  throw misconfigured(`${JSON.stringify(model.slice(0, 80))} is not the name of a model or a deployment.`);
}
