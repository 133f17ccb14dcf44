// The agents to whom an agent may delegate, and how it is told of them. Pure.
import { type ChildIntent, functionNamed } from "@cuebus/functions";
import { type AgentDefinition, DEFAULT_AGENT, type FunctionSpec, isBuiltIn } from "@cuebus/protocol";
import { headOf, isJsonObject, nameSome, quoted } from "@cuebus/system";
import { allowsAgent, allowsFunction } from "@cuebus/task";
import { listAgents, suggestAgents } from "./agent-lines.ts";
import { policyOf } from "./bounds.ts";
import type { Situation } from "./moves.ts";
import { obstacleToSharing } from "./sharing.ts";

type Asker = Pick<Situation, "agent" | "roster" | "state">;

const SHARERS_CHARS = 150;
const NAMES_CHARS = 1_000;
const ASKED_CHARS = 200;

const delegates = ({ name }: FunctionSpec): boolean => functionNamed(name)?.delegates === true;

const ANY_AGENT = { description: "One that your brief lists", type: "string" };

/** The list for a tenant that has agents of its own, whose names a strict provider would refuse under the usual schema. */
export function withAnyAgent(functions: FunctionSpec[]): FunctionSpec[] {
  return functions.map((spec) => {
    const { properties } = spec.parameters;
    if (!delegates(spec) || !isJsonObject(properties)) return spec;
    return { ...spec, parameters: { ...spec.parameters, properties: { ...properties, agent: ANY_AGENT } } };
  });
}

function takesAnyAgent(functions: FunctionSpec[]): boolean {
  const properties = functions.find(delegates)?.parameters.properties;
  return isJsonObject(properties) && isJsonObject(properties.agent) && !properties.agent.enum;
}

export function agentsOpenTo(asker: Pick<Situation, "roster" | "state">): AgentDefinition[] {
  const policy = policyOf(asker);
  // A built-in helper's whole job is its first function.
  const isIdle = ({ name, root, functions: [main] = [] }: AgentDefinition): boolean =>
    isBuiltIn(name) && !root && main !== undefined && !allowsFunction(policy, main);
  return [...asker.roster.values()].filter((agent) => allowsAgent(policy, agent) && !isIdle(agent));
}

/** For a brief. The schema of `delegate` lists the built-in agents where there are no others. */
export function describeAgents(asker: Asker, task: string): string[] {
  const open = agentsOpenTo(asker);
  const apart = open.filter((agent) => obstacleToSharing(asker, agent)).map(({ name }) => name);
  const sharers = open.map(({ name }) => name).filter((name) => !apart.includes(name));
  const who =
    sharers.length < apart.length
      ? `only ${nameSome(sharers, SHARERS_CHARS)}`
      : `all but ${nameSome(apart, SHARERS_CHARS)}`;
  const sharing =
    apart.length > 0 ? [`Agents that can take a shared context: ${sharers.length > 0 ? who : "none"}.`] : [];
  if (!takesAnyAgent(asker.state.history.setup?.functions ?? [])) return sharing;
  const choice = open.some(({ name }) => name === DEFAULT_AGENT) ? `by default ${DEFAULT_AGENT}` : "name one";
  const builtIn = open.filter(({ name }) => isBuiltIn(name));
  const lines = listAgents(builtIn, open.slice(builtIn.length), task);
  return [`Agents to delegate to (${choice}):`, ...lines, ...sharing];
}

/** The agent that a call asks for, or what to tell the model instead. */
export function findAgent(
  asker: Asker,
  { agent: name, sharesContext }: ChildIntent,
): AgentDefinition | { error: string } {
  const open = agentsOpenTo(asker);
  const agent = open.find((one) => one.name === name);
  if (agent) {
    const obstacle = sharesContext && obstacleToSharing(asker, agent);
    const advice = "Call it without `context`, and put all that it needs into the instruction.";
    return obstacle ? { error: `Not started: ${name} ${obstacle}, so it cannot share your context. ${advice}` } : agent;
  }
  const words = headOf(name, ASKED_CHARS);
  const problem = asker.roster.has(name) ? "you may not delegate to" : "you have no agent";
  const names = nameSome(
    open.map((one) => one.name),
    NAMES_CHARS,
  );
  const likely = asker.roster.has(name) ? [] : suggestAgents(open, words);
  const lines = [`Not started: ${problem} ${quoted(words)}. You can delegate to: ${names || "nobody"}.`];
  return { error: [...lines, ...(likely.length > 0 ? ["The nearest:", ...likely] : [])].join("\n") };
}
