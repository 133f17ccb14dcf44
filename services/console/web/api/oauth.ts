// An OAuth sign-in to an MCP server. The tab leaves for the authorization server, which sends it back to this page.
import { rpc } from "./http.ts";
import type { RegisterApiRequest } from "./json.ts";
import { onSessionChange } from "./session.ts";

const SESSION = "cuebus-oauth-session";

let returned: { session: string; callbackUrl: string } | undefined;

onSessionChange(() => {
  returned = undefined;
});

export const redirectUrl = (): string => location.origin + location.pathname;

export async function leaveToSignIn(registration: RegisterApiRequest): Promise<void> {
  const begun = await rpc("RegistryService", "beginApiAuthorization", { registration, redirectUrl: redirectUrl() });
  sessionStorage.setItem(SESSION, begun.session ?? "");
  location.assign(begun.authorizationUrl ?? "");
}

/** Takes the code out of the address. Only the tab that began a sign-in has its session. */
export function noteReturn(): void {
  if (!new URLSearchParams(location.search).has("state")) return;
  const session = sessionStorage.getItem(SESSION);
  sessionStorage.removeItem(SESSION);
  if (session !== null) returned = { session, callbackUrl: location.href };
  history.replaceState(null, "", `${location.pathname}#/apis`);
}

/** Does nothing unless the tab has just come back. */
export async function finishSignIn(): Promise<void> {
  const request = returned;
  returned = undefined;
  if (request) await rpc("RegistryService", "finishApiAuthorization", request);
}
