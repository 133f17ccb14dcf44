import { functionNamed } from "@cuebus/functions";
import type { Started } from "@cuebus/protocol";

/**
 * Whether a tenant's definition, its own or an ancestor's, leaves an agent no way to run a command. The built-in planner
 * has none either, but it leads agents that have, and works in their sandbox.
 */
export function isDeniedShell(started: Started | undefined): boolean {
  if (!started?.definition && !started?.policy?.functions) return false;
  return !started.allowed.some((name) => functionNamed(name)?.runsCommands);
}
