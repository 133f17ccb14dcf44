// Stores a user's own credential. The user names no address: all that is reached is what the API's registration gave.
import {
  ApiName,
  type ApiRecord,
  apiTable,
  newCredentialId,
  noSuchApi,
  pathsOf,
  storeUserCredential,
  type UserCredential,
  type UserCredentialRequest,
  type UserTerms,
  userCredentialTable,
} from "@cuebus/registry";
import { CuebusError } from "@cuebus/system";
import { stateOf } from "../oauth/client.ts";
import type { Authorized } from "../oauth/client-credentials.ts";
import { withSecretsMasked } from "../register.ts";
import type { Runtime } from "../runtime.ts";
import { type Credential, refuseCredential, secretsOf } from "./credentials.ts";
import { type Keys, ownSecrets } from "./keyring.ts";
import { placeUserCredentials, urlsOf } from "./user-terms.ts";

/** Each is looked for in all that the user's tasks send and read. */
const MAX_SECRETS = 200;

export interface OpenApi {
  record: ApiRecord;
  terms: UserTerms;
  keys: Keys;
}

type Whose = Pick<UserCredentialRequest, "tenant" | "user" | "api">;

export async function openForUsers({ bus, keyring }: Runtime, { tenant, api }: Whose): Promise<OpenApi> {
  const record = ApiName.safeParse(api).success ? await apiTable(bus, tenant).get(api) : undefined;
  if (!record) throw noSuchApi(api);
  if (record.users) return { record, terms: record.users, keys: keyring.open(tenant, record) };
  const text = `${api} takes no user's own credential. It must first be added again, with --user-credentials required.`;
  throw new CuebusError("conflict", "USER_CREDENTIALS_OFF", text);
}

export function credentialsOfUser(
  { credentials: given }: Pick<UserCredentialRequest, "credentials">,
  hasOAuth: boolean,
  { terms, keys }: OpenApi,
): Credential[] {
  const credentials = placeUserCredentials(given, hasOAuth, terms, keys);
  if (credentials.length === 0 && !hasOAuth) refuseCredential("Give a secret, or an OAuth client.");
  if (credentials.flatMap(secretsOf).length > MAX_SECRETS)
    refuseCredential(`A user's secrets for one API may have ${MAX_SECRETS} lines and parts in all.`);
  return credentials;
}

export async function setOwn(
  runtime: Runtime,
  request: UserCredentialRequest,
  signal: AbortSignal,
): Promise<UserCredential> {
  const api = await openForUsers(runtime, request);
  const credentials = credentialsOfUser(request, request.oauth !== undefined, api);
  const authorized = request.oauth && (await authorizeClient(runtime, request, api, signal));
  return storeOwn(runtime, request, api, credentials, authorized);
}

async function authorizeClient(
  runtime: Runtime,
  { tenant, oauth: given }: UserCredentialRequest,
  { record, keys }: OpenApi,
  signal: AbortSignal,
): Promise<Authorized> {
  const { target, security, oauth: tenants } = keys;
  if (target.kind === "mcp_stdio") refuseCredential("A stdio server takes its credentials as variables, not by OAuth.");
  const { authorizeService } = await import("../oauth/client-credentials.ts");
  const scopes = given?.scopes?.length ? given.scopes : tenants?.scopes;
  const oauth = { ...given, scopes, tokenUrl: tenants?.tokenUrl, tokenParameters: tenants?.parameters };
  const asker = { tenant, byOperator: tenants?.mayBePrivate ?? record.byOperator, oauth };
  const service = { urls: urlsOf(target).map((url) => new URL(url)), isMcp: target.kind === "mcp_http", security };
  const secrets = [
    ...ownSecrets(keys),
    ...pathsOf(target),
    ...(given?.clientSecret ? [given.clientSecret.trim()] : []),
  ];
  return withSecretsMasked(runtime, tenant, secrets, () => authorizeService(runtime.network, asker, service, signal));
}

export async function storeOwn(
  { bus, keyring }: Runtime,
  { tenant, user }: Whose,
  { record, terms }: OpenApi,
  credentials: Credential[],
  authorized: (Authorized & { redirectUrl?: string }) | undefined,
): Promise<UserCredential> {
  await bus.ensureRoom();
  const own = { id: newCredentialId(), user, api: record.name, address: terms.address };
  const credential: UserCredential = {
    ...own,
    credentials: credentials.map(({ scheme, name }) => ({ scheme, name })),
    sealed: keyring.sealOwn(tenant, own, { credentials, oauth: authorized?.client }),
    oauth: authorized && stateOf(authorized.client, authorized.redirectUrl),
    grant: authorized && { sealed: keyring.sealTokens(tenant, { ...record, own }, authorized.tokens) },
    setAt: Date.now(),
  };
  await storeUserCredential(bus, tenant, credential);
  // The API's removal may have looked for its users' credentials just before this one was there.
  if ((await apiTable(bus, tenant).get(record.name))?.users?.lineage === terms.lineage) return credential;
  await userCredentialTable(bus, tenant).delete(own.id);
  throw noSuchApi(record.name);
}
