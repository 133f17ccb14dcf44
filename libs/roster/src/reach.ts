// What of a tenant's agents a task freezes. No I/O.
import { functionsOf } from "@cuebus/functions";
import { type AgentDefinition, isBuiltIn } from "@cuebus/protocol";
import type { StoredAgents } from "./store.ts";

/** By name. Policy only narrows, so nobody below the root can call an agent that the root cannot. */
export function reachableFrom(root: AgentDefinition, stored: StoredAgents): AgentDefinition[] {
  const delegates = !root.servedBy && functionsOf(root).includes("delegate");
  const isCalled = (name: string): boolean => delegates && (root.agents?.includes(name) ?? true);
  return [...stored.values()]
    .map(({ definition }) => definition)
    .filter(({ name }) => name === root.name || isBuiltIn(name) || isCalled(name))
    .sort((one, other) => (one.name < other.name ? -1 : 1));
}
