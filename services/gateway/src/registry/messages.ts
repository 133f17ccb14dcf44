// Between the API's messages and the registry's.
import { type Api, ApiKind, CredentialScheme, type RegisterApiRequest } from "@cuebus/protocol/api";
import { type ApiRecord, type Registration, Scheme, type Target } from "@cuebus/registry";
import { CuebusError } from "@cuebus/system";
import { type Call, runsService } from "../rpc/service.ts";

const KINDS: Record<Target["kind"], ApiKind> = {
  openapi: ApiKind.API_KIND_OPENAPI,
  mcp_http: ApiKind.API_KIND_MCP_HTTP,
  mcp_stdio: ApiKind.API_KIND_MCP_STDIO,
  host: ApiKind.API_KIND_HOST,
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

export function apiOf(record: ApiRecord, call: Call): Api {
  const { name, description, target, operationCount, credential, registeredAt } = record;
  return {
    name,
    kind: KINDS[target.kind],
    description,
    urls: urlsOf(target),
    command: target.kind === "mcp_stdio" && runsService(call) ? target.command : "",
    operationCount,
    skippedOperationCount: record.skipped?.count ?? 0,
    skippedOperations: record.skipped?.first ?? [],
    credentialScheme: credential ? SCHEMES[credential.scheme] : CredentialScheme.CREDENTIAL_SCHEME_UNSPECIFIED,
    registerTime: new Date(registeredAt),
  };
}

function urlsOf(target: Target): string[] {
  if (target.kind === "openapi") return target.servers;
  if (target.kind === "host") return [target.origin];
  // Some services hand out a URL with a key in its query.
  return target.kind === "mcp_http" ? [target.url.replace(/[?#].*/, "")] : [];
}

export function registrationOf(
  { name, description, credential, source }: RegisterApiRequest,
  call: Call,
): Registration {
  return {
    tenant: call.tenant,
    byOperator: runsService(call),
    name,
    description,
    source: sourceOf(source),
    credential: credential && {
      secret: credential.secret,
      scheme: schemeOf(credential.scheme),
      name: credential.name || undefined,
    },
  };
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
