import { functionNamed, functionsOf } from "@cuebus/functions";
import { AGENTS, type AgentDefinition, type MadeFunction, type Started } from "@cuebus/protocol";
import { allowsOperation, type Bound } from "@cuebus/task";

/**
 * Whether a tenant's definition, its own or an ancestor's, leaves an agent no way to run a command. The built-in planner
 * has none either, but it leads agents that have, and works in their sandbox.
 */
export function isDeniedShell(started: Started | undefined): boolean {
  if (!started?.definition && !started?.policy?.functions) return false;
  return !started.allowed.some((name) => functionNamed(name)?.runsCommands);
}

/** The `apis` that it lists and its ancestors leave it. One that was meant to work with a shell has all of theirs. */
export function apisOf(agent: AgentDefinition, policy: Bound): string[] {
  const hasAny = agent.apis || (agent.root && functionsOf(agent).some((name) => functionNamed(name)?.runsCommands));
  return (hasAny && policy?.apis) || [];
}

export const listedFor = ({ definition, role, policy }: Started): string[] =>
  apisOf(definition ?? AGENTS[role], policy);

/** A child that shares a context has its parent's list, with more than it may call. A caller's tools need no permission. */
export function mayCallMade(started: Started | undefined, made: MadeFunction): boolean {
  if (made.kind === "tool") return true;
  if (!started || !isDeniedShell(started)) return false;
  return made.kind === "read_back" || allowsOperation({ apis: listedFor(started) }, `${made.api}.${made.operation}`);
}
