import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** Where fetched programs and models are kept. */
export function cacheFolder() {
  // The XDG specification has a relative path ignored.
  const base = process.env.XDG_CACHE_HOME;
  return join(base && isAbsolute(base) ? base : join(homedir(), ".cache"), "cuebus");
}

/**
 * Holds one folder for each attempt to install the tool.
 * @param {string} name
 */
export function toolFolder(name) {
  return join(cacheFolder(), "tools", name);
}

/** A link to the program, made last: an attempt without it was interrupted, or is still under way. */
export const READY_LINK = "ready";
