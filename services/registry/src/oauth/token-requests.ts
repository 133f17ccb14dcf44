// Requests to a token endpoint: client credentials by oauth4webapi, and a person's grant by the MCP SDK.
import { exchangeAuthorization, refreshAuthorization } from "@modelcontextprotocol/client";
import * as oauth from "oauth4webapi";
import { z } from "zod";
import type { Network } from "../network.ts";
import { type OAuthClient, type TokenResponse, type TokenSet, tokensOf } from "./client.ts";
import { causeOf, type Fetch, fetchFor } from "./fetch.ts";

const Said = z.object({ error: z.string(), error_description: z.string().max(20_000).nullish().catch(undefined) });

/** The server answered that it gives no token, as opposed to failing. */
export class TokenRefusal extends Error {
  /** OAuth's name for the cause, such as `invalid_grant`. */
  readonly code: string | undefined;

  constructor(code: string | undefined, message: string) {
    super(message);
    this.code = code;
  }
}

export interface TokenContext {
  network: Network;
  tenant: string;
  signal: AbortSignal | undefined;
}

/** New tokens, with no person's help. */
export function requestTokens(context: TokenContext, client: OAuthClient, before?: TokenSet): Promise<TokenSet> {
  const refreshToken = before?.refreshToken ?? "";
  return ask(context, client, before, async (fetchFn) => {
    if (client.flow === "authorization_code") {
      return refreshAuthorization(client.tokenUrl, { ...forSdk(client), refreshToken, fetchFn });
    }
    const server = { issuer: client.tokenUrl, token_endpoint: client.tokenUrl };
    const own = { client_id: client.id };
    const fields = {
      ...(client.scopes.length > 0 && { scope: client.scopes.join(" ") }),
      ...(client.resource && { resource: client.resource }),
      ...client.parameters,
    };
    // Whether plain HTTP will do was settled when the API was registered.
    const options = { [oauth.customFetch]: fetchFn, [oauth.allowInsecureRequests]: true };
    const response = await oauth.clientCredentialsGrantRequest(server, own, proofOf(client), fields, options);
    return oauth.processClientCredentialsResponse(server, own, await accessTokenOnly(response));
  });
}

export function redeemCode(
  context: TokenContext,
  client: OAuthClient,
  code: { authorizationCode: string; codeVerifier: string; redirectUri: string },
): Promise<TokenSet> {
  return ask(context, client, undefined, (fetchFn) =>
    exchangeAuthorization(client.tokenUrl, { ...forSdk(client), ...code, fetchFn }),
  );
}

/** Both libraries' errors become one kind here, in the server's own words. */
async function ask(
  { network, tenant, signal }: TokenContext,
  client: OAuthClient,
  before: TokenSet | undefined,
  request: (fetch: Fetch) => Promise<TokenResponse>,
): Promise<TokenSet> {
  const fetch = fetchFor(
    network,
    { tenant, byOperator: client.mayBePrivate, given: [new URL(client.tokenUrl)] },
    signal,
  );
  async function checked(...args: Parameters<Fetch>): Promise<Response> {
    const response = await fetch(...args);
    const { status } = response;
    const said = Said.safeParse(await response.clone().json().catch(causeOf)).data;
    if (response.ok && !said?.error) return response;
    const words = said ? [said.error, said.error_description].filter(Boolean).join(": ") : `HTTP ${status}`;
    const isPassing = /^(server_error|temporarily_unavailable)$/.test(said?.error ?? "");
    throw [200, 400, 401, 403].includes(status) && !isPassing ? new TokenRefusal(said?.error, words) : new Error(words);
  }
  const askedAt = Date.now();
  return tokensOf(await request(checked), askedAt, before);
}

function forSdk(client: OAuthClient): Omit<Parameters<typeof refreshAuthorization>[1], "refreshToken"> {
  const { tokenUrl, id, resource } = client;
  const metadata = {
    issuer: tokenUrl,
    token_endpoint: tokenUrl,
    authorization_endpoint: "",
    response_types_supported: [],
  };
  const own = { client_id: id };
  const prove = proofOf(client);
  return {
    metadata,
    clientInformation: own,
    resource,
    addClientAuthentication: (headers, fields) => prove(metadata, own, fields, headers),
  };
}

function proofOf({ id, secret, method }: OAuthClient): oauth.ClientAuth {
  if (!secret || method === "none") return oauth.None();
  if (method === "client_secret_post") return oauth.ClientSecretPost(secret);
  // The library's own also escapes - _ and ., which the many servers that decode nothing then refuse.
  const login = btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`);
  return (_server, _client, _fields, headers) => headers.set("authorization", `Basic ${login}`);
}

/** The library would refuse a good token for a field that we have no use for, such as a list of scopes or an ID token. */
async function accessTokenOnly(response: Response): Promise<Response> {
  const { access_token, expires_in } = z.record(z.string(), z.unknown()).parse(await response.json());
  return Response.json({ access_token, token_type: "bearer", expires_in: expires_in ?? undefined });
}
