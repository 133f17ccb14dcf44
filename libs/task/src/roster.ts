// The agents that a task knows. They are frozen when it is made, so a changed definition never changes a running task.
import type { Bus, ThreadKey } from "@cuebus/actors";
import { AGENTS, AgentDefinition, type Submission } from "@cuebus/protocol";

/** By name: the built-in agents, with the tenant's models for them, and then the tenant's own. */
export type Roster = ReadonlyMap<string, AgentDefinition>;

export async function readRoster(bus: Bus, key: ThreadKey, { roster }: Pick<Submission, "roster">): Promise<Roster> {
  const stored = roster ? JSON.parse(Buffer.from(await bus.blobs(key).get(roster)).toString()) : [];
  const agents = [...Object.values(AGENTS), ...AgentDefinition.array().parse(stored)];
  return new Map(agents.map((agent) => [agent.name, agent]));
}
