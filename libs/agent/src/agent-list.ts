// The agents to whom an agent may delegate, and how it is told of them. Pure.
import { functionNamed } from "@cuebus/functions";
import { AGENTS, type AgentDefinition, type AgentRole, DEFAULT_AGENT, type FunctionSpec } from "@cuebus/protocol";
import { isJsonObject, nameSome, quoted, shortened } from "@cuebus/system";
import { allowsAgent, allowsFunction } from "@cuebus/task";
import { policyOf } from "./bounds.ts";
import type { Situation } from "./moves.ts";

type Asker = Pick<Situation, "roster" | "state">;

export const isBuiltIn = (name: string): name is AgentRole => Object.hasOwn(AGENTS, name);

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

export function agentsOpenTo(asker: Asker): AgentDefinition[] {
  const policy = policyOf(asker);
  // A built-in helper's whole job is its first function.
  const isIdle = ({ name, root, functions: [main] = [] }: AgentDefinition): boolean =>
    isBuiltIn(name) && !root && main !== undefined && !allowsFunction(policy, main);
  return [...asker.roster.values()].filter((agent) => allowsAgent(policy, agent) && !isIdle(agent));
}

/** For a brief. The schema of `delegate` lists the built-in agents where there are no others. */
export function describeAgents(asker: Asker): string[] {
  if (!takesAnyAgent(asker.state.history.setup?.functions ?? [])) return [];
  const open = agentsOpenTo(asker);
  const lines = open.map(({ name, description }) => `- ${name}: ${shortened(description, 80)}`);
  const choice = open.some(({ name }) => name === DEFAULT_AGENT) ? `by default ${DEFAULT_AGENT}` : "name one";
  return [`Agents to delegate to (${choice}):`, ...lines];
}

/** The agent of that name, or what to tell the model instead. */
export function findAgent(asker: Asker, name: string): AgentDefinition | { error: string } {
  const open = agentsOpenTo(asker);
  const names = open.map((agent) => agent.name);
  const problem = asker.roster.has(name) ? "you may not delegate to" : "you have no agent";
  const error = `Not started: ${problem} ${quoted(name)}. You can delegate to: ${nameSome(names, 1_000) || "nobody"}.`;
  return open.find((agent) => agent.name === name) ?? { error };
}
