// The agents that a task knows. They are frozen when it is made, so a changed definition never changes a running task.
import type { Bus, ThreadKey } from "@cuebus/actors";
import { AGENTS, AgentDefinition, type Submission } from "@cuebus/protocol";
import { parseExactJson } from "@cuebus/system";
import { distance } from "fastest-levenshtein";
import { LRUCache } from "lru-cache";

/** By name: the built-in agents, with the tenant's models for them, and then the tenant's own. */
export type Roster = ReadonlyMap<string, AgentDefinition>;

const BUILT_IN: Roster = new Map(Object.entries(AGENTS));

/** By content. An agent needs its roster whenever it wakes, and one can have megabytes. */
const known = new LRUCache<string, Roster>({ max: 1_000, maxSize: 32 * 2 ** 20 });

export async function readRoster(bus: Bus, key: ThreadKey, { roster }: Pick<Submission, "roster">): Promise<Roster> {
  if (!roster) return BUILT_IN;
  const id = [key.tenant, ...roster.chunks].join();
  const cached = known.get(id);
  if (cached) return cached;
  const stored = await bus.blobs(key).get(roster);
  const own = AgentDefinition.array().parse(parseExactJson(stored.toString()));
  const agents = new Map([...BUILT_IN, ...own.map((agent) => [agent.name, agent] as const)]);
  known.set(id, agents, { size: stored.length });
  return agents;
}

/** Those that `written` may be a slip for, the nearest first. */
export function nearestNames(written: string, names: string[]): string[] {
  const near = names
    .map((name) => ({ name, edits: distance(written, name) }))
    .filter(({ name, edits }) => edits <= Math.max(1, name.length / 3));
  return near.sort((one, other) => one.edits - other.edits).map(({ name }) => name);
}
