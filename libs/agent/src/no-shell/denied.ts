import { functionNamed } from "@cuebus/functions";
import { DEFAULT_AGENT, type MadeFunction, type Started } from "@cuebus/protocol";
import { allowsOperation } from "@cuebus/task";

/**
 * Whether a tenant's definition, its own or an ancestor's, leaves an agent no way to run a command. The built-in planner
 * has none either, but it leads agents that have, and works in their sandbox.
 */
export function isDeniedShell(started: Started | undefined): boolean {
  if (!started?.definition && !started?.policy?.functions) return false;
  return !started.allowed.some((name) => functionNamed(name)?.runsCommands);
}

/** The `apis` that its definition lists and its ancestors leave it. An executor does a parent's work, with the parent's. */
export function listedFor({ definition, role, policy }: Started): string[] {
  const hasAny = definition ? definition.apis !== undefined : role === DEFAULT_AGENT;
  return (hasAny && policy?.apis) || [];
}

/** A child that shares a context has its parent's list, with more than it may call. A caller's tools need no permission. */
export function mayCallMade(started: Started | undefined, made: MadeFunction): boolean {
  if (made.kind === "tool") return true;
  if (!started || !isDeniedShell(started)) return false;
  return made.kind === "read_back" || allowsOperation({ apis: listedFor(started) }, `${made.api}.${made.operation}`);
}
