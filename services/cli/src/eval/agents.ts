// A tenant's own agents change under the same names, and a result holds only for the versions that gave it.
import { RootRole } from "@cuebus/protocol";
import { type AgentDefinition, AgentKind } from "@cuebus/protocol/api";
import { nameSome } from "@cuebus/system";
import type { Cli } from "../cli.ts";
import { UsageError } from "../errors.ts";
import { withModel } from "./stacks.ts";

/** For each of the tenant's own agents among `names`, the versions of it and of all that it may delegate to. */
export async function agentVersions(cli: Cli, flags: object, names: string[]): Promise<Map<string, unknown>> {
  const own = [...new Set(names)].filter((name) => !RootRole.safeParse(name).success);
  if (own.length === 0) return new Map();
  let agents: AgentDefinition[] = [];
  await withModel(cli, flags, async (brief) => {
    agents = await Array.fromAsync((await brief.connect()).listAgents());
  });
  return new Map(own.map((name) => [name, versionsFrom(name, agents)]));
}

function versionsFrom(name: string, agents: AgentDefinition[]): [string, number][] {
  const roots = agents.filter(({ canStart }) => canStart);
  const root = roots.find((agent) => agent.name === name);
  if (!root) {
    const others = nameSome(
      roots.map((agent) => agent.name),
      1_000,
    );
    throw new UsageError(`No task can start with the agent "${name}". There are: ${others}.`);
  }
  const delegates = root.kind === AgentKind.AGENT_KIND_OWN && (root.functions?.names.includes("delegate") ?? true);
  return agents
    .filter((agent) => agent === root || (delegates && (root.agents?.names.includes(agent.name) ?? true)))
    .map((agent) => [agent.name, agent.version]);
}
