import { CuebusError } from "@cuebus/system";

/** The reason of a request that the server did not run, since it no longer knows the session. */
export const SESSION_GONE = "MCP_SESSION_GONE";

export function isSessionGone(error: unknown): boolean {
  return error instanceof CuebusError && error.reason === SESSION_GONE;
}
