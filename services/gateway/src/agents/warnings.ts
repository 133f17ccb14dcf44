// What is allowed in a definition, but is likely not what was meant. No I/O.
import { type AgentDefinition, ALL_FUNCTIONS } from "@cuebus/protocol";
import { nameSome } from "@cuebus/system";
import { allowsFunction, allowsOperation, allowsSkill, commonHosts, narrow } from "@cuebus/task";

const LISTED_CHARS = 300;

/** What the tenant has, by name. */
export interface Known {
  agents: AgentDefinition[];
  apis: string[];
  skills: string[];
}

/** `key` is the one of the file that it is about. */
export interface Warning {
  key: string;
  text: string;
}

const some = (names: string[]): string => nameSome(names, LISTED_CHARS);

export function warningsOf(agent: AgentDefinition, known: Known): Warning[] {
  const others = known.agents.filter(({ name }) => name !== agent.name);
  const callees = others.filter(({ name }) => agent.agents?.includes(name));
  const callers = others.filter(({ agents }) => agents?.includes(agent.name));
  return [
    ...missing(agent, known),
    ...idle(agent),
    ...callees.flatMap((callee) => losses(agent, callee).map((text) => ({ key: "agents", text }))),
    ...callers.flatMap((caller) => losses(caller, agent).map((text) => ({ key: "name", text }))),
  ];
}

function missing(agent: AgentDefinition, known: Known): Warning[] {
  const lists = [
    ["apis", "no API is registered as", agent.apis?.map((entry) => entry.replace(/\..*/s, "")), known.apis],
    ["skills", "the library has no skill", agent.skills, known.skills],
    ["agents", "there is no agent", agent.agents, [agent.name, ...known.agents.map(({ name }) => name)]],
  ] as const;
  return lists.flatMap(([key, lack, wanted = [], present]) => {
    const absent = [...new Set(wanted).difference(new Set(present))];
    return absent.length > 0 ? [{ key, text: `${lack} ${some(absent)} yet` }] : [];
  });
}

function idle({ functions, agents = [], childFunctions = [] }: AgentDefinition): Warning[] {
  if (functions?.includes("delegate") ?? true) return [];
  return Object.entries({ agents, child_functions: childFunctions })
    .filter(([, names]) => names.length > 0)
    .map(([key]) => ({ key, text: `${key} has no effect, since functions lacks delegate` }));
}

/** What `callee` would have of itself, and lacks when `caller` delegates to it. */
function losses(caller: AgentDefinition, callee: AgentDefinition): string[] {
  if (callee.servedBy) return [];
  const policy = narrow(caller, "root");
  const functions = (callee.functions ?? []).filter(
    (name) => !["update_plan", "submit_result"].includes(name) && !allowsFunction(policy, name),
  );
  const lost = {
    child_functions: functions,
    apis: callee.apis?.filter((target) => !allowsOperation(policy, target)),
    hosts: callee.hosts?.filter((host) => !commonHosts([host], policy?.hosts)?.includes(host)),
    skills: callee.skills?.filter((name) => !allowsSkill(policy, name)),
    agents: callee.agents?.filter((name) => !(policy?.agents?.includes(name) ?? true)),
  };
  const parts = Object.entries(lost).flatMap(([key, names = []]) =>
    names.length > 0 ? [`${some(names)} (add to ${key})`] : [],
  );
  const below = `below ${caller.name}, which can hand on only what it has, ${callee.name}`;
  if (!callee.functions && policy?.functions) {
    parts.unshift(`all functions but ${some(policy.functions)} (add "${ALL_FUNCTIONS}" to child_functions)`);
  }
  return parts.length > 0 ? [`${below} loses ${parts.join("; ")}`] : [];
}
