// Which agents a key sees, and which of them takes a task. No I/O.
import { type AgentDefinition, DEFAULT_AGENT, isBuiltIn, RootRole, type Submission } from "@cuebus/protocol";
import { type StoredAgent, type StoredAgents, withBuiltIn } from "@cuebus/roster";
import { CuebusError, nameSome } from "@cuebus/system";
import { type Call, pinnedToAgent } from "../rpc/service.ts";
import { invalid, quote } from "../rpc/validate.ts";

const LISTED_CHARS = 1_000;

type Pin = Pick<Call, "agent">;

export const agentsSeenBy = (call: Pin, stored: StoredAgents): StoredAgent[] =>
  withBuiltIn(stored).filter(({ definition }) => call.agent === undefined || definition.name === call.agent);

const namesOf = (agents: StoredAgent[]): string =>
  nameSome(
    agents.map(({ definition }) => definition.name),
    LISTED_CHARS,
  );

export function agentNamed(name: string, call: Pin, stored: StoredAgents): StoredAgent {
  const seen = agentsSeenBy(call, stored);
  const agent = seen.find(({ definition }) => definition.name === name);
  if (agent) return agent;
  const others = seen.length > 0 ? ` There are: ${namesOf(seen)}.` : "";
  throw new CuebusError("not_found", "AGENT_NOT_FOUND", `There is no agent ${quote(name)}.${others}`);
}

/** `asked` is empty if the caller named none. `earlier` is the task that this one follows up. */
export function rootAgentOf(asked: string, call: Pin, stored: StoredAgents, earlier?: Submission): AgentDefinition {
  if (call.agent !== undefined && asked && asked !== call.agent) throw pinnedToAgent(call, "start another");
  const name = call.agent ?? (asked || (earlier?.agentName ?? earlier?.agent ?? DEFAULT_AGENT));
  if (isBuiltIn(name) || stored.has(name)) return startingAgentNamed("config.agent", name, stored);
  const removed = (text: string): CuebusError => new CuebusError("conflict", "AGENT_REMOVED", text);
  if (call.agent !== undefined) throw removed(`This key is pinned to the agent ${name}, which has been removed.`);
  if (name !== earlier?.agentName) throw cannotStart("config.agent", name, stored);
  const others = namesOf(rootsOf(stored));
  throw removed(`The earlier task's agent, ${name}, has been removed. Add it again, or name one of: ${others}.`);
}

export function startingAgentNamed(field: string, name: string, stored: StoredAgents): AgentDefinition {
  const root = rootsOf(stored).find(({ definition }) => definition.name === name);
  if (!root) throw cannotStart(field, name, stored);
  return root.definition;
}

const rootsOf = (stored: StoredAgents): StoredAgent[] =>
  withBuiltIn(stored).filter(({ definition }) => definition.root);

const cannotStart = (field: string, name: string, stored: StoredAgents): CuebusError =>
  invalid("INVALID_FIELD", `${field} cannot be ${quote(name)}. A task can start with: ${namesOf(rootsOf(stored))}.`);

/** A tenant's own agent runs in the executor's queue. */
export function rootFields({ name }: AgentDefinition): Pick<Submission, "agent" | "agentName"> {
  const role = RootRole.safeParse(name).data;
  return role ? { agent: role } : { agent: DEFAULT_AGENT, agentName: name };
}
