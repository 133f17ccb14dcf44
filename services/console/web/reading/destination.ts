import { parseRoute } from "../state/route.ts";

const MAX_PATH_SHOWN = 30;

export type Destination =
  | { kind: "outside"; href: string; shown: string }
  | { kind: "file"; path: string }
  | { kind: "anchor"; name: string }
  | { kind: "none" };

const NONE: Destination = { kind: "none" };

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Where an address in Markdown leads. `base` is the path of the file that holds it, and `origin` is the console's. */
export function destinationOf(address: string, base: string | undefined, origin: string): Destination {
  if (address.startsWith("#")) return { kind: "anchor", name: decoded(address.slice(1)).toLowerCase() };
  // Models write "sandbox:/task/workspace/a.py" and "a.py:12".
  const local = address.replace(/^(?:sandbox|file):\/*(?=\/)/i, "").replace(/^([^:]*\.\w+)(?::\d+){1,2}$/, "$1");
  const url = URL.parse(local.startsWith("//") ? `https:${local}` : local);
  return url ? outside(url, origin) : inTask(local, base);
}

function outside(url: URL, origin: string): Destination {
  if (url.protocol === "mailto:") return { kind: "outside", href: url.href, shown: url.pathname + url.search };
  if (url.protocol !== "https:" && url.protocol !== "http:") return NONE;
  // The console may have other names too, under which a key would sign the reader in as someone else.
  if (url.origin === origin || parseRoute(url.hash).query.key) return NONE;
  const rest = (url.pathname + url.search).replace(/^\/$/, "");
  const shown = url.host + (rest.length > MAX_PATH_SHOWN ? `${rest.slice(0, MAX_PATH_SHOWN - 1)}…` : rest);
  return { kind: "outside", href: url.href, shown };
}

/** Commands see the workspace as /task/workspace, with notes and context beside it. The API counts from the workspace. */
function inTask(address: string, base: string | undefined): Destination {
  const path = decoded(address.replace(/[?#].*/s, ""));
  if (!path || /^[^/]*:/.test(address)) return NONE;
  // In a repository's file, a leading slash stands for its root.
  const isFromTop = path.startsWith("/") && (base === undefined || path.startsWith("/task/"));
  const from = isFromTop ? "" : `task/workspace/${path.startsWith("/") ? "" : (base ?? "").replace(/[^/]*$/, "")}`;
  const names: string[] = [];
  for (const name of (from + path).split("/")) {
    if (name === "..") names.pop();
    else if (name && name !== ".") names.push(name);
  }
  const [top, folder = "", ...rest] = names;
  if (top !== "task" || !["workspace", "notes", "context"].includes(folder)) return NONE;
  return { kind: "file", path: (folder === "workspace" ? rest : ["..", folder, ...rest]).join("/") };
}

/** Whether a link's words are its very address, so that nothing need be added to say where it leads. */
export function namesItself(words: string, href: string): boolean {
  const bare = (address: string): string => address.replace(/^(https?:\/\/|mailto:)|\/$/g, "");
  return bare(words) === bare(href) && !URL.parse(href)?.username && !URL.parse(href)?.password;
}
