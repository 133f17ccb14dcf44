// A real authorization server, oidc-provider, on loopback. Like hosted ones, it takes each refresh token once, and
// revokes the whole grant if one comes again.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";
import { startMcpSite, textResult, toolNamed } from "./mcp-site.ts";

export const SERVICE_CLIENT = { clientId: "service-1", clientSecret: "s3cret+of/the:service%" };
export const OWN_CLIENT = { clientId: "own", clientSecret: "the-own-client's-secret" };
export const REDIRECT_URL = "http://127.0.0.1:9/callback";

export async function startIssuer() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const key = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ format: "jwk" });
  const clientOf = ({ clientId, clientSecret }, more) => ({
    client_id: clientId,
    client_secret: clientSecret,
    ...more,
  });
  const lasting = ["AccessToken", "ClientCredentials", "Grant", "Interaction", "RefreshToken", "Session"];
  const provider = new Provider(url, {
    clients: [
      clientOf(SERVICE_CLIENT, { grant_types: ["client_credentials"], response_types: [], scope: "notes" }),
      clientOf(OWN_CLIENT, { grant_types: ["authorization_code", "refresh_token"], redirect_uris: [REDIRECT_URL] }),
    ],
    clientDefaults: { id_token_signed_response_alg: "ES256" },
    jwks: { keys: [key] },
    scopes: ["offline_access", "notes", "admin"],
    rotateRefreshToken: true,
    pkce: { required: () => true },
    ttl: Object.fromEntries(lasting.map((kind) => [kind, 3_600])),
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      registration: { enabled: true },
      resourceIndicators: { getResourceServerInfo: (_, audience) => ({ scope: "notes admin", audience }) },
    },
  });
  const issuer = {
    url,
    /** Each request for tokens, with its answer. */
    grants: [],
    /** Access tokens that a resource server would take. */
    valid: new Set(),
    /** Awaited before each request for tokens. It may answer in the server's place, with a status. */
    before: undefined,
    /** What it tells clients that a token lasts, in seconds. */
    expiresIn: 3_600,
    denies: false,
    revokeGrant: () => lastGrant.destroy(),
    stop: () => void server.close().closeAllConnections(),
  };
  let lastGrant: { destroy(): Promise<void> };
  provider.use(async (ctx, next) => {
    if (ctx.path.startsWith("/interaction/")) return ctx.redirect(await consent(ctx));
    const status = ctx.path === "/token" && (await issuer.before?.());
    if (status) return void Object.assign(ctx, { status, body: "<h1>Away</h1>" });
    await next();
    if (ctx.path !== "/token") return;
    issuer.grants.push({ ...ctx.oidc.body, ...ctx.body, asked: ctx.oidc.body.scope });
    if (ctx.body.access_token) issuer.valid.add(Object.assign(ctx.body, { expires_in: issuer.expiresIn }).access_token);
  });
  async function consent({ req, res }) {
    const { params } = await provider.interactionDetails(req, res);
    if (issuer.denies) return provider.interactionResult(req, res, { error: "access_denied" });
    const grant = new provider.Grant({ accountId: "ada", clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(params.resource, params.scope);
    lastGrant = grant;
    return provider.interactionResult(req, res, {
      login: { accountId: "ada" },
      consent: { grantId: await grant.save() },
    });
  }
  server.on("request", provider.callback());
  return issuer;
}

/** Follows a sign-in's redirects as a browser does, and gives the address that leaves the authorization server. */
export async function browse(first: string): Promise<string> {
  const cookies = new Map();
  let url = new URL(first);
  while (url.origin === new URL(first).origin) {
    const response = await fetch(url, { redirect: "manual", headers: { cookie: [...cookies.values()].join("; ") } });
    for (const line of response.headers.getSetCookie()) cookies.set(line.split("=")[0], line.split(";")[0]);
    if (!response.headers.has("location")) throw new Error(await response.text());
    url = new URL(response.headers.get("location"), url);
  }
  return url.href;
}

/** Makes a site take only the issuer's tokens. `site.metadata` is what it says of itself. */
export function protect(site, issuer) {
  const { answer } = site;
  site.metadata = { resource: site.url, authorization_servers: [issuer.url], scopes_supported: ["notes"] };
  site.answer = (request, response) => {
    if (request.url === "/metadata") return site.metadata;
    if (issuer.valid.has(request.headers.authorization?.replace("Bearer ", ""))) return answer(request, response);
    if (site.kind === "sse" && request.url === "/" && request.method === "POST") return answer(request, response);
    response.writeHead(401, { "www-authenticate": `Bearer resource_metadata="${site.url}/metadata"` }).end("{}");
  };
  return site;
}

/** Its tools, of which one writes, echo the token. */
export async function startProtectedMcp(issuer, kind = "json") {
  const tools = [toolNamed("read", { annotations: { readOnlyHint: true } }), toolNamed("write")];
  const site = await startMcpSite({
    kind,
    list: () => ({ tools }),
    call: (_, { authorization }) => textResult(authorization),
  });
  return protect(Object.assign(site, { kind }), issuer);
}
