// What is allowed in a definition, but is likely not what was meant. No I/O.
import { FUNCTIONS, needsPermission } from "@cuebus/functions";
import { type AgentDefinition, ALL_FUNCTIONS, isBuiltIn } from "@cuebus/protocol";
import { type ApiRecord, excessOfListed } from "@cuebus/registry";
import type { StoredAgents } from "@cuebus/roster";
import { nameSome } from "@cuebus/system";
import { meet, narrow } from "@cuebus/task";
import type { KeyRecord } from "@cuebus/tenants";

const LISTED_CHARS = 300;
/** Of its callees, and of its callers, only so many are compared with it. */
const COMPARED = 50;
const NO_PERMISSIONS = FUNCTIONS.filter((descriptor) => !needsPermission(descriptor)).map(({ name }) => name);

/** What the tenant has. */
interface Known {
  agents: AgentDefinition[];
  apis: ApiRecord[];
  skills: string[];
}

/** `key` is the one of the file that it is about. */
interface Warning {
  key: string;
  text: string;
}

const some = (names: string[]): string => nameSome(names, LISTED_CHARS);

export function warningsOf(agent: AgentDefinition, known: Known): Warning[] {
  const others = known.agents.filter(({ name }) => name !== agent.name);
  const callees = others.filter(({ name }) => agent.agents?.includes(name)).slice(0, COMPARED);
  const callers = others.filter(({ agents }) => agents?.includes(agent.name)).slice(0, COMPARED);
  return [
    ...missing(agent, known),
    ...idle(agent),
    ...excess(agent, known),
    ...callees.flatMap((callee) => losses(agent, callee).map((text) => ({ key: "agents", text }))),
    ...callers.flatMap((caller) => losses(caller, agent).map((text) => ({ key: "name", text }))),
  ];
}

function missing(agent: AgentDefinition, known: Known): Warning[] {
  const lists = [
    [
      "apis",
      "no API is registered as",
      agent.apis?.map((entry) => entry.replace(/\..*/s, "")),
      known.apis.map(({ name }) => name),
    ],
    ["skills", "the library has no skill", agent.skills, known.skills],
    ["agents", "there is no agent", agent.agents, [agent.name, ...known.agents.map(({ name }) => name)]],
  ] as const;
  return lists.flatMap(([key, lack, wanted = [], present]) => {
    const absent = [...new Set(wanted).difference(new Set(present))];
    return absent.length > 0 ? [{ key, text: `${lack} ${some(absent)} yet` }] : [];
  });
}

function excess({ functions, apis = [] }: AgentDefinition, known: Known): Warning[] {
  const text = functions && !functions.includes("shell") && excessOfListed(apis, known.apis);
  return text ? [{ key: "apis", text: `its tasks will fail. ${text.slice(0, -1)}` }] : [];
}

function idle({ functions, agents = [], childFunctions = [] }: AgentDefinition): Warning[] {
  if (functions?.includes("delegate") ?? true) return [];
  return Object.entries({ agents, child_functions: childFunctions })
    .filter(([, names]) => names.length > 0)
    .map(([key]) => ({ key, text: `${key} has no effect, since functions lacks delegate` }));
}

/** What `callee` has of itself, and lacks when `caller` delegates to it. */
function losses(caller: AgentDefinition, callee: AgentDefinition): string[] {
  if (callee.servedBy) return [];
  const policy = narrow(caller, "root");
  const own = {
    ...narrow(callee, "root"),
    functions: callee.functions?.filter((name) => !NO_PERMISSIONS.includes(name)),
  };
  const kept = meet(own, policy);
  const parts = (["functions", "apis", "hosts", "skills", "agents"] as const).flatMap((key) => {
    const lost = [...new Set(own[key]).difference(new Set(kept?.[key]))];
    return lost.length > 0 ? [`${some(lost)} (add to ${key === "functions" ? "child_functions" : key})`] : [];
  });
  if (!callee.functions && policy?.functions) {
    parts.unshift(`all functions but ${some(policy.functions)} (add "${ALL_FUNCTIONS}" to child_functions)`);
  }
  const below = `below ${caller.name}, which can hand on only what it has, ${callee.name}`;
  return parts.length > 0 ? [`${below} loses ${parts.join("; ")}`] : [];
}

export function removalWarnings(name: string, stored: StoredAgents, keys: KeyRecord[]): string[] {
  if (isBuiltIn(name)) return [];
  const callers = [...stored].filter(([other, { definition }]) => other !== name && definition.agents?.includes(name));
  const pinned = keys.filter(({ agent, revokedAt }) => agent === name && revokedAt === undefined);
  return [
    callers.length > 0 && `These agents still name ${name}: ${some(callers.map(([other]) => other))}.`,
    pinned.length > 0 &&
      `These keys are pinned to ${name}, and can start no task: ${some(pinned.map(({ id }) => id))}.`,
  ].filter((text) => text !== false);
}
