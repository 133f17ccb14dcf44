import { render } from "preact";
import { noteReturn } from "./api/oauth.ts";
import { signIn, signOut } from "./api/session.ts";
import { App } from "./app.tsx";
import { hrefOf, parseRoute } from "./state/route.ts";
import { keepFocus } from "./ui/focus.ts";
import { applyTheme } from "./ui/theme.tsx";

/** A link may carry a key. It must not stay in the address, where it would be copied along. */
function takeKeyFromAddress(): void {
  const { path, query } = parseRoute(location.hash);
  if (!query.key) return;
  history.replaceState(null, "", hrefOf(path, { ...query, key: undefined }));
  signOut();
  signIn(query.key, false);
}

noteReturn();
takeKeyFromAddress();
addEventListener("hashchange", takeKeyFromAddress);
applyTheme();
keepFocus();
render(<App />, document.body.appendChild(document.createElement("div")));
