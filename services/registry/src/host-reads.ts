// Which requests to a git or package host change nothing there.
import type { HeaderMap } from "@cuebus/registry";

const NPM_AUDIT = /\/-\/npm\/v1\/security\/(advisories\/bulk|audits(\/quick)?)$/;
const GIT_PATH = /\/(info\/refs|git-upload-pack|git-receive-pack|HEAD)$|\/info\/lfs\/|\.git\//;
const FETCH_START = /^(0000$|[0-9a-f]{4}(command=(ls-refs|fetch|bundle-uri|object-info)|want ))/;

export interface Inspected {
  method: string;
  url: URL;
  headers: HeaderMap;
  /** The body, or its first megabyte. */
  start: Buffer;
}

export function isGit(url: URL): boolean {
  return GIT_PATH.test(url.pathname);
}

/** A POST must be a read in its path, type and content alike: a web API may take any of these paths as a file's name. */
export function isRead({ method, url, headers, start }: Inspected): boolean {
  if (url.searchParams.has("_method") || url.searchParams.getAll("service").includes("git-receive-pack")) return false;
  if (method === "GET" || method === "HEAD" || method === "OPTIONS") return true;
  if (method !== "POST" || url.search !== "") return false;
  const type = String(headers["content-type"]).split(";", 1)[0];
  if (url.pathname.endsWith("/git-upload-pack")) {
    return type === "application/x-git-upload-pack-request" && FETCH_START.test(start.toString("latin1", 0, 100));
  }
  if (url.pathname.endsWith("/info/lfs/objects/batch")) {
    return type === "application/vnd.git-lfs+json" && isLfsDownload(start.toString());
  }
  return type === "application/json" && NPM_AUDIT.test(url.pathname);
}

function isLfsDownload(text: string): boolean {
  try {
    // Parsers differ on a repeated key and on its case, so the other operation must not be spelled anywhere.
    return JSON.parse(text).operation === "download" && !/"upload"|\\u/i.test(text);
  } catch {
    return false;
  }
}
