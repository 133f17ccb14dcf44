import { render } from "preact";
import { messageOf } from "./api/errors.ts";
import { persist, rpc } from "./api/http.ts";
import { noteReturn } from "./api/oauth.ts";
import { currentSession, onSessionChange, resumeSession, signIn } from "./api/session.ts";
import { App } from "./app.tsx";
import { hrefOf, parseRoute } from "./state/route.ts";
import { announce } from "./ui/announce.ts";
import { keepFocus } from "./ui/focus.ts";
import { applyTheme } from "./ui/theme.tsx";

const root = document.body.appendChild(document.createElement("div"));
const draw = (): void => render(<App />, root);

/** A link may carry a key. It must not stay in the address, where it would be copied along. */
function takeKeyFromAddress(): string | undefined {
  const { path, query } = parseRoute(location.hash);
  if (query.key) history.replaceState(null, "", hrefOf(path, { ...query, key: undefined }));
  return query.key;
}

/** A link's key takes the place of this tab's only if the gateway takes it. */
async function enter(key: string | undefined): Promise<void> {
  const held = currentSession().key;
  if (key && !held) signIn(key, false);
  else if (key && key !== held) {
    render(null, root);
    await persist(() => rpc("TenantService", "getTenant", {}, { key })).then(
      () => signIn(key, false),
      (error) => announce(`The link's key was not taken, so you are signed in as before. ${messageOf(error)}`, "bad"),
    );
  }
  draw();
}

const linked = takeKeyFromAddress();
applyTheme();
keepFocus();
resumeSession();
noteReturn();
void enter(linked);
// The session can also end while a link's key is tried.
onSessionChange(draw);
addEventListener("hashchange", () => {
  const key = takeKeyFromAddress();
  if (key) void enter(key);
});
