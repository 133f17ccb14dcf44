// Between the API's messages and the registry's.
import {
  type Api,
  type ApiCredential,
  ApiKind,
  type BeginApiAuthorizationRequest,
  type CredentialPlace,
  CredentialScheme,
  type OAuthClient,
  type OAuthState,
  type RegisterApiRequest,
  UserCredentialPolicy,
} from "@cuebus/protocol/api";
import {
  type ApiRecord,
  type AuthorizationRequest,
  type GivenClient,
  type GivenCredential,
  keysInTarget,
  originOnly,
  type Placement,
  pathsOf,
  placementsOf,
  type Registration,
  Scheme,
  type Target,
  type UserTerms,
  withoutKeys,
} from "@cuebus/registry";
import { CuebusError } from "@cuebus/system";
import { type Call, runsService } from "../rpc/service.ts";
import { fromEnum } from "../rpc/validate.ts";

const KINDS: Record<Target["kind"], ApiKind> = {
  openapi: ApiKind.API_KIND_OPENAPI,
  mcp_http: ApiKind.API_KIND_MCP_HTTP,
  mcp_stdio: ApiKind.API_KIND_MCP_STDIO,
  host: ApiKind.API_KIND_HOST,
  a2a: ApiKind.API_KIND_UNSPECIFIED,
};

const SCHEMES: Record<Scheme, CredentialScheme> = {
  bearer: CredentialScheme.CREDENTIAL_SCHEME_BEARER,
  basic: CredentialScheme.CREDENTIAL_SCHEME_BASIC,
  header: CredentialScheme.CREDENTIAL_SCHEME_HEADER,
  query: CredentialScheme.CREDENTIAL_SCHEME_QUERY,
  cookie: CredentialScheme.CREDENTIAL_SCHEME_COOKIE,
  env: CredentialScheme.CREDENTIAL_SCHEME_ENV,
  auto: CredentialScheme.CREDENTIAL_SCHEME_AUTO,
};

const USER_POLICIES = {
  none: UserCredentialPolicy.USER_CREDENTIAL_POLICY_NONE,
  required: UserCredentialPolicy.USER_CREDENTIAL_POLICY_REQUIRED,
  optional: UserCredentialPolicy.USER_CREDENTIAL_POLICY_OPTIONAL,
};

export const userPolicyOf = (users: UserTerms | undefined): UserCredentialPolicy =>
  USER_POLICIES[users?.need ?? "none"];

/** Who registers something for `tenant`. */
export function registrarOf(call: Call, tenant: string): Pick<Registration, "tenant" | "byOperator" | "isManaged"> {
  return { tenant, byOperator: runsService(call), isManaged: tenant !== call.tenant };
}

/** Whether the key could have registered it. */
function mayRegister(call: Call, { isManaged }: ApiRecord): boolean {
  const isTenantWide = call.scope !== "read_only" && call.user === undefined && call.agent === undefined;
  return isManaged ? runsService(call) : isTenantWide;
}

/** What a server said of itself may repeat its URL, and 0.1.0 stored both with their keys. */
export function descriptionOf(record: ApiRecord, call: Call): string {
  const { target, description } = record;
  const paths = mayRegister(call, record) ? [] : pathsOf(target);
  const text = paths.reduce((text, path) => text.replaceAll(path, "/…"), description);
  return keysInTarget(target).sure.reduce((text, key) => text.replaceAll(key, "[secret]"), text);
}

export function apiOf(record: ApiRecord, call: Call): Api {
  const { name, operationCount, users, registeredAt } = record;
  const missingCredentials = users?.need === "required" ? [] : (record.missingCredentials ?? []);
  // 0.1.0 stored a URL with its keys.
  const target = withoutKeys(record.target);
  const credentials = placementsOf(record).map(placeOf);
  return {
    name,
    kind: KINDS[target.kind],
    description: descriptionOf(record, call),
    urls: mayRegister(call, record) ? urlsOf(target) : [...new Set(urlsOf(target).map(originOnly))],
    command: target.kind === "mcp_stdio" && runsService(call) ? target.command : "",
    operationCount,
    skippedOperationCount: record.skipped?.count ?? 0,
    skippedOperations: record.skipped?.first ?? [],
    credentialScheme: credentials[0]?.scheme ?? CredentialScheme.CREDENTIAL_SCHEME_UNSPECIFIED,
    credentials,
    missingCredentials: missingCredentials.map(({ oauth, operationCount, ...place }) => ({
      place: placeOf(place),
      oauth,
      operationCount,
    })),
    oauth: oauthStateOf(record),
    userCredentials: userPolicyOf(users),
    userCredentialPlaces: users?.places.map(placeOf) ?? [],
    managed: record.isManaged ?? false,
    sharedSession: record.sharedSession ?? false,
    registerTime: new Date(registeredAt),
  };
}

export function oauthStateOf({ oauth, grant }: Pick<ApiRecord, "oauth" | "grant">): OAuthState | undefined {
  if (!oauth) return undefined;
  const { flow, tokenOrigin, scopes, redirectUrl = "" } = oauth;
  return { signedIn: flow === "authorization_code", tokenOrigin, scopes, ended: grant?.hasEnded ?? false, redirectUrl };
}

/** A user's name is half of a login, and for some APIs the key itself. */
export function placeOf({ scheme, name = "" }: Placement): CredentialPlace {
  return { scheme: SCHEMES[scheme], name: scheme === "basic" || scheme === "auto" ? "" : name };
}

function urlsOf(target: Target): string[] {
  if (target.kind === "openapi") return target.servers;
  if (target.kind === "host") return [target.origin];
  // Some services hand out a URL with a key in its query.
  return target.kind === "mcp_stdio" ? [] : [target.url.replace(/[?#].*/, "")];
}

export function registrationOf(request: RegisterApiRequest, call: Call, tenant: string): Registration {
  return { ...settingsOf(request, call, tenant), source: sourceOf(request.source) };
}

export function authorizationOf(
  { registration, redirectUrl }: BeginApiAuthorizationRequest,
  call: Call,
  tenant: string,
): AuthorizationRequest {
  if (!registration)
    throw new CuebusError("invalid", "INVALID_API", "Give a registration, with at least the API's name.");
  const settings = settingsOf(registration, call, tenant);
  const source = registration.source && sourceOf(registration.source);
  return { ...settings, oauth: settings.oauth ?? {}, source, redirectUrl };
}

function settingsOf(request: RegisterApiRequest, call: Call, tenant: string): Omit<Registration, "source"> {
  const { name, description, credential, moreCredentials, urlKeys, oauth, sharedSession } = request;
  return {
    ...registrarOf(call, tenant),
    name,
    description,
    credential: credential && credentialOf(credential),
    moreCredentials: moreCredentials.map(credentialOf),
    urlKeys,
    oauth: oauth && clientOf(oauth),
    sharedSession,
    userCredentials: fromEnum("user_credentials", USER_POLICIES, request.userCredentials),
    userPlaces: request.userCredentialPlaces.map(({ scheme, name }) => ({
      scheme: schemeOf(scheme),
      name: name || undefined,
    })),
  };
}

export function clientOf(client: OAuthClient): GivenClient {
  return { ...client, tokenUrl: client.tokenUrl || undefined, issuer: client.issuer || undefined };
}

export function credentialOf({ secret, scheme, name, label }: ApiCredential): GivenCredential {
  return { secret, scheme: schemeOf(scheme), name: name || undefined, label };
}

function schemeOf(given: CredentialScheme): Scheme | undefined {
  const scheme = Scheme.options.find((name) => SCHEMES[name] === given);
  if (scheme || given === CredentialScheme.CREDENTIAL_SCHEME_UNSPECIFIED) return scheme;
  throw new CuebusError("invalid", "INVALID_CREDENTIAL", "credential.scheme is not one that this server knows.");
}

function sourceOf(source: RegisterApiRequest["source"]): Registration["source"] {
  switch (source?.$case) {
    case "openapi": {
      const { files, url, baseUrl } = source.value;
      return {
        kind: "openapi",
        files: files.map(({ path, content, gzip }) => ({
          path,
          gzip,
          content: Buffer.from(content).toString("base64"),
        })),
        url: url || undefined,
        baseUrl: baseUrl || undefined,
      };
    }
    case "mcpHttp":
      return { kind: "mcp_http", url: source.value.url };
    case "mcpStdio":
      return { kind: "mcp_stdio", ...source.value, directory: source.value.directory || undefined };
    case "host":
      return { kind: "host", url: source.value.url };
    default:
      throw new CuebusError("invalid", "INVALID_API", "Give one of openapi, mcp_http, mcp_stdio and host.");
  }
}
