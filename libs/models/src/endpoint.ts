// A server as one model is called at it: the URL, and the headers that sign each request in.
import type { Provider } from "@cuebus/protocol";
import { cloudCredentials } from "./credentials.ts";
import { plainRoute } from "./dialects/routes.ts";
import { dialectNamed } from "./dialects/table.ts";
import { secretsInHeaders } from "./headers.ts";
import { type Server, signsInByHeader } from "./servers.ts";
import type { Target } from "./settings.ts";

export function urlOf({ url, dialect, urlSetting }: Server, provider: Provider, model: string): string {
  const { route, address } = dialectNamed(dialect);
  const call = { url, api: provider === "local" ? "chat" : provider, model, setting: urlSetting } as const;
  return route ? route(call) : plainRoute(call, address && new URL(address).pathname.replace(/\/$/, ""));
}

export function targetOf(server: Server, provider: Provider, model: string): Target {
  const { apiKey, headers } = server;
  const { cloud, keyHeader, headers: usual } = dialectNamed(server.dialect);
  const url = urlOf(server, provider, model);
  const usesCloud = cloud && !apiKey && !signsInByHeader(server);
  return {
    url,
    host: server.url.host,
    apiKey,
    keySetting: usesCloud
      ? `what the ${server.dialect} credentials of this process may do`
      : server.keySetting || undefined,
    secrets: secretsInHeaders(headers),
    headers: {
      ...(provider === "anthropic" && server.dialect !== "vertex" && { "anthropic-version": "2023-06-01" }),
      ...usual,
      ...(apiKey && keyHeaderOf(apiKey, provider, keyHeader)),
      ...headers,
    },
    credentials: usesCloud ? cloudCredentials(cloud, new URL(url), server.keySetting) : undefined,
  };
}

function keyHeaderOf(key: string, provider: Provider, own: string | undefined): Record<string, string> {
  // Azure takes an Entra token, which is a JWT, only as a bearer token.
  const isBearer = own === "authorization" || (own ? key.startsWith("eyJ") : provider !== "anthropic");
  return isBearer ? { authorization: `Bearer ${key}` } : { [provider === "anthropic" ? "x-api-key" : `${own}`]: key };
}
