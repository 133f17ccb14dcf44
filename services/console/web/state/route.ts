// The whole view is in the address's fragment, so any of it can be linked to, and no server sees it.
export type Query = Record<string, string | number | undefined>;

export interface Route {
  path: string;
  query: Record<string, string | undefined>;
}

/** For `#/section/name?query`. */
export interface PageProps {
  name: string | undefined;
  query: Route["query"];
}

export function parseRoute(hash: string): Route {
  const fragment = hash.replace(/^#/, "").replace(/^key=/, "?key=");
  const [path = "", ...rest] = fragment.split("?");
  // A key may hold a plus, which a query would read as a space. `hrefOf` writes neither.
  const query = Object.fromEntries(new URLSearchParams(rest.join("?").replaceAll("+", "%2B")));
  return { path: path.replace(/\/+$/, "") || "/tasks", query };
}

export function hrefOf(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    value ? `${name}=${encodeURIComponent(String(value).toWellFormed())}` : [],
  );
  return `#${path}${pairs.length > 0 ? `?${pairs.join("&")}` : ""}`;
}
