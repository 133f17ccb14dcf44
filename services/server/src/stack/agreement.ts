import { isDeepStrictEqual } from "node:util";
import type { Configuration } from "../settings/load.ts";
import { ROWS, type Row, type Section, type Settings, valueIn } from "../settings/table.ts";

/** A task chooses these for itself, and any `bwrap` that works will do. */
const FREE = new Set(["model", "review", "bwrap"]);
/** Together they say where prompts go, so one of them that is left out means as much as one that is set. */
const ENDPOINT = new Set([
  "openaiApiKey",
  "openaiBaseUrl",
  "anthropicApiKey",
  "anthropicBaseUrl",
  "anthropicWorkspaceId",
  "dialect",
  "modelHeaders",
]);

/**
 * The settings in which a command differs from what is running, each by the name that the command gave it.
 * With `defaultsToo`, the provider and the sandbox must agree even where the command sets nothing.
 */
export function differences(
  running: Map<Section, Settings>,
  { settings, given }: Configuration,
  { defaultsToo }: { defaultsToo: boolean },
): string[] {
  const namesEndpoint = [...ENDPOINT].some((key) => given[key]);
  const counts = ({ key, section }: Row): boolean => {
    if (section === "general") return key === "natsUrl" && (defaultsToo || key in given);
    if (ENDPOINT.has(key) && namesEndpoint) return true;
    return key in given || (defaultsToo && (section === "models" || section === "sandbox"));
  };
  return ROWS.filter((row) => {
    const theirs = running.get(row.section);
    return (
      theirs && !FREE.has(row.key) && counts(row) && !isDeepStrictEqual(valueIn(theirs, row), valueIn(settings, row))
    );
  }).map((row) => given[row.key]?.source ?? `${row.variables[0]} (not set here)`);
}
