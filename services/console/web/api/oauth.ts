// An OAuth sign-in to an MCP server. The tab leaves for the authorization server, which sends it back to this page.
import { noteChange, rpc } from "./http.ts";
import type { RegisterApiRequest } from "./json.ts";
import { onSessionChange } from "./session.ts";

const SESSION = "cuebus-oauth-session";

/** Whose credential it is for decides which service finishes it. */
type Begun = { session: string; isOwn: boolean };

let returned: (Begun & { callbackUrl: string }) | undefined;

onSessionChange(() => {
  returned = undefined;
});

export const redirectUrl = (): string => location.origin + location.pathname;

export async function leaveToSignIn(registration: RegisterApiRequest): Promise<void> {
  leave(await rpc("RegistryService", "beginApiAuthorization", { registration, redirectUrl: redirectUrl() }), false);
}

/** For the user that the key is bound to. */
export async function leaveToSignInAsUser(api: string): Promise<void> {
  leave(await rpc("CredentialService", "beginUserAuthorization", { api, redirectUrl: redirectUrl() }), true);
}

function leave({ session = "", authorizationUrl = "" }, isOwn: boolean): void {
  if (!location.hash.startsWith("#/apis")) throw new Error("You had left the page, so you were not taken to sign in.");
  sessionStorage.setItem(SESSION, JSON.stringify({ session, isOwn } satisfies Begun));
  location.assign(authorizationUrl);
}

/** Takes the code out of the address. Only the tab that began a sign-in has its session. */
export function noteReturn(): void {
  if (!new URLSearchParams(location.search).has("state")) return;
  const begun = sessionStorage.getItem(SESSION);
  sessionStorage.removeItem(SESSION);
  if (begun !== null) returned = { ...JSON.parse(begun), callbackUrl: location.href };
  history.replaceState(null, "", `${location.pathname}#/apis`);
}

/** Does nothing unless the tab has just come back. */
export async function finishSignIn(): Promise<void> {
  if (!returned) return;
  const { isOwn, ...request } = returned;
  returned = undefined;
  if (isOwn) await rpc("CredentialService", "finishUserAuthorization", request);
  else await rpc("RegistryService", "finishApiAuthorization", request);
  noteChange();
}
