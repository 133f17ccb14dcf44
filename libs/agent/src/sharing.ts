// A child that shares a context sends its parent's request again, byte for byte. Not every agent can work from that. Pure.

import { setupOf } from "@cuebus/context";
import { functionNamed, needsPermission } from "@cuebus/functions";
import { type AgentDefinition, fullNameOf, type MadeFunction } from "@cuebus/protocol";
import { narrow } from "@cuebus/task";
import { functionsWithin, policyOf } from "./bounds.ts";
import type { Situation } from "./moves.ts";
import { apisOf } from "./no-shell/denied.ts";
import { plainOf } from "./own-setup.ts";

/** Why `child` cannot share this agent's context, if it cannot. */
export function obstacleToSharing(
  parent: Pick<Situation, "agent" | "state">,
  child: AgentDefinition,
): string | undefined {
  if (child.servedBy) return "works outside cuebus";
  if (child.name === parent.agent.name) return undefined;
  const setup = setupOf(parent.state.history);
  const { model = fullNameOf(setup.model), reasoningEffort = setup.model.reasoningEffort } = child;
  if (model !== fullNameOf(setup.model) || reasoningEffort !== setup.model.reasoningEffort)
    return "has a model or a reasoning effort of its own";

  const policy = narrow(child, { policy: policyOf(parent) });
  const offered = new Set(plainOf(setup, parent.state.started?.plain).functions.map(({ name }) => name));
  const needed = functionsWithin(policy, child)
    .flatMap((name) => (offered.has(name) && functionNamed(name)) || [])
    .filter(needsPermission);
  const isUnlisted = needed.some(({ name }) => !setup.functions.some((listed) => listed.name === name));
  // A parent that has any operation has all that a child can have.
  const hasApis = apisOf(child, policy).length > 0;
  const hasShell = needed.some(({ runsCommands }) => runsCommands);
  const lacks = (wanted: MadeFunction["kind"]): boolean =>
    !hasShell && !setup.made?.some(({ kind }) => kind === wanted);
  const lacksReader = !needed.some(({ givesPage }) => givesPage) && lacks("read_back");
  return isUnlisted || (hasApis && lacks("operation")) || lacksReader
    ? "needs functions that this conversation lacks"
    : undefined;
}
