// Arguments that several functions take.
import { z } from "zod";

export const Path = z.string().min(1);

/** The home as a shell takes it, at the start of a path or a glob. `~x`, `~$a.docx` and `./~` are names like any other. */
const HOME = /^(~|~agent|\$HOME|\$\{HOME\})(?=\/|$)/;

/** In every kind of sandbox the home lies beside the workspace. Call this before a path is normalised. */
export const expandHome = (path: string): string => path.replace(HOME, "../home");

export const Query = z.string().trim().min(1).max(1_000);

/** Models number their steps as often as they name them. */
export const StepId = z.preprocess((id) => (typeof id === "number" ? String(id) : id), z.string().min(1).max(100));

/** For a function whose schema is someone else's. */
export function anyObject(value: unknown): { args: Record<string, unknown> } | { error: string } {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value) && !JSON.isRawJSON(value);
  return isObject ? { args: value as Record<string, unknown> } : { error: "They must be a JSON object." };
}
