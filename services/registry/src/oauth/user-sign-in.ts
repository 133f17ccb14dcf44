// A user's own sign-in to a registered MCP server. It changes nothing of the registration.
import {
  type BegunAuthorization,
  pathsOf,
  type UserAuthorizationCallback,
  type UserAuthorizationRequest,
  type UserCredential,
} from "@cuebus/registry";
import type { Runtime } from "../runtime.ts";
import { ownSecrets } from "../secrets/keyring.ts";
import { KnownSecrets } from "../secrets/known-secrets.ts";
import { credentialsOfUser, openForUsers, storeOwn } from "../secrets/set-own.ts";
import { failed } from "./fetch.ts";
import { beginFor, openSession, redeem, type Subject, signingInAs } from "./sign-in.ts";

const sessionOwner = ({ tenant, user }: { tenant: string; user: string }): string =>
  JSON.stringify([tenant, user, "signs in"]);

export async function beginUserSignIn(
  runtime: Runtime,
  request: UserAuthorizationRequest,
  signal: AbortSignal,
): Promise<BegunAuthorization> {
  const api = await openForUsers(runtime, request);
  const { record, terms, keys } = api;
  const { tenant, redirectUrl, oauth: given } = request;
  if (keys.target.kind !== "mcp_http")
    throw failed(`Nobody signs in to ${record.name}: only an MCP server on HTTP has that. Set a secret instead.`);
  const { oauth, knownTo } = signingInAs(keys.oauth, given?.scopes);
  const subject: Subject = {
    ...{ tenant, byOperator: record.byOperator, name: record.name, description: "", knownTo, address: terms.address },
    source: keys.target,
    // So that no error shows the user its path.
    urlKeys: [...(keys.urlKeys ?? []), ...pathsOf(keys.target)],
    moreCredentials: credentialsOfUser(request, true, api),
    oauth: given?.clientId ? { ...oauth, clientId: given.clientId, clientSecret: given.clientSecret } : oauth,
  };
  const begun = await beginFor(runtime, subject, { redirectUrl, owner: sessionOwner(request) }, signal);
  // It names the server, and a user may not see a key in that one's URL.
  const urlKeys = new KnownSecrets(ownSecrets({ ...keys, credentials: [], oauth: undefined }));
  if (!urlKeys.occurIn(new URL(begun.authorizationUrl).searchParams.get("resource") ?? "")) return begun;
  throw failed(`The URL of ${record.name} holds a key, which a sign-in would show to the user.`);
}

export async function finishUserSignIn(
  runtime: Runtime,
  callback: UserAuthorizationCallback,
  signal: AbortSignal,
): Promise<UserCredential> {
  const session = openSession(runtime, callback.session, sessionOwner(callback));
  const { name, moreCredentials: credentials = [] } = session.registration;
  const whose = { ...callback, api: name };
  const api = await openForUsers(runtime, whose);
  if (api.terms.address !== session.address) throw failed(`${name} has moved since this sign-in began. Begin again.`);
  const authorized = await redeem(runtime, session, callback.callbackUrl, signal);
  return storeOwn(runtime, whose, api, credentialsOfUser({ credentials }, true, api), authorized);
}
