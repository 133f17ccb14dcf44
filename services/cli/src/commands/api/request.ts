// The flags of `api add` as a request.
import { type ApiCredential, CredentialScheme, type RegisterApiRequest } from "@cuebus/protocol/api";
import { UsageError } from "../../errors.ts";
import { readDescription } from "./description-files.ts";

const SCHEMES = new Map<string, CredentialScheme>([
  ["bearer", CredentialScheme.CREDENTIAL_SCHEME_BEARER],
  ["basic", CredentialScheme.CREDENTIAL_SCHEME_BASIC],
  ["header", CredentialScheme.CREDENTIAL_SCHEME_HEADER],
  ["query", CredentialScheme.CREDENTIAL_SCHEME_QUERY],
  ["cookie", CredentialScheme.CREDENTIAL_SCHEME_COOKIE],
  ["env", CredentialScheme.CREDENTIAL_SCHEME_ENV],
]);

export interface AddFlags {
  openapi?: string;
  baseUrl?: string;
  mcp?: string;
  mcpCommand?: string;
  env?: string[];
  host?: string;
  secretEnv?: string;
  auth?: string;
  description?: string;
}

export async function requestOf(name: string, flags: AddFlags): Promise<RegisterApiRequest> {
  const { openapi, mcp, mcpCommand, host, baseUrl, env, description = "" } = flags;
  if ([openapi, mcp, mcpCommand, host].filter((flag) => flag !== undefined).length !== 1) {
    throw new UsageError("Give one of --openapi, --mcp, --mcp-command and --host.");
  }
  if (baseUrl !== undefined && openapi === undefined) throw new UsageError("--base-url goes with --openapi.");
  if (env !== undefined && mcpCommand === undefined) throw new UsageError("--env goes with --mcp-command.");
  return { name, description, credential: credentialOf(flags), source: await sourceOf(flags) };
}

async function sourceOf(flags: AddFlags): Promise<RegisterApiRequest["source"]> {
  const { openapi = "", baseUrl = "", mcp, mcpCommand, host, env = [] } = flags;
  if (mcp !== undefined) return { $case: "mcpHttp", value: { url: mcp } };
  if (host !== undefined) return { $case: "host", value: { url: host } };
  if (mcpCommand !== undefined) {
    const value = { command: mcpCommand, directory: process.cwd(), env: Object.fromEntries(env.map(variableOf)) };
    return { $case: "mcpStdio", value };
  }
  const from = /^https?:\/\//i.test(openapi)
    ? { url: openapi, files: [] }
    : { url: "", files: await readDescription(openapi) };
  return { $case: "openapi", value: { ...from, baseUrl } };
}

function variableOf(pair: string): [string, string] {
  const [, name, value] = /^([A-Za-z_]\w*)=(.*)$/s.exec(pair) ?? [];
  if (name === undefined || value === undefined) throw new UsageError("--env takes NAME=VALUE.");
  return [name, value];
}

function credentialOf({ secretEnv, auth, mcpCommand }: AddFlags): ApiCredential | undefined {
  if (secretEnv === undefined) {
    if (auth !== undefined) throw new UsageError("--auth goes with --secret-env.");
    return undefined;
  }
  const secret = process.env[secretEnv];
  if (!secret) {
    // What is no variable's name is likely to be the secret itself, so it is not repeated.
    const which = /^[A-Z_][A-Z0-9_]*$/.test(secretEnv) ? secretEnv : "that variable";
    throw new UsageError(`--secret-env takes the name of an exported variable, and ${which} is not set or is empty.`);
  }
  if (auth === undefined) {
    return { secret, scheme: CredentialScheme.CREDENTIAL_SCHEME_UNSPECIFIED, name: mcpCommand ? secretEnv : "" };
  }
  const [word = "", ...rest] = auth.split(":");
  const scheme = SCHEMES.get(word.toLowerCase());
  if (scheme === undefined) throw new UsageError(`--auth takes one of: ${[...SCHEMES.keys()].join(", ")}.`);
  return { secret, scheme, name: rest.join(":") };
}
