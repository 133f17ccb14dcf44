import * as api from "@cuebus/protocol/api";
import { type AgentStore, isBuiltIn } from "@cuebus/roster";
import { z } from "zod";
import { encodedBytes, pageSizeOf, readPageToken, takePage, writePageToken } from "../rpc/paging.ts";
import { defineService, type Service } from "../rpc/service.ts";
import { agentNamed, agentsSeenBy } from "./choose.ts";
import { definitionOf, listedDefinitionOf } from "./present.ts";
import { readFile } from "./read-file.ts";

const CHANGES = {
  added: api.AgentChange.AGENT_CHANGE_ADDED,
  replaced: api.AgentChange.AGENT_CHANGE_REPLACED,
  unchanged: api.AgentChange.AGENT_CHANGE_UNCHANGED,
};

export function agentService(agents: AgentStore): Service {
  return defineService(api.AgentServiceService, {
    addAgent: {
      scope: "operator",
      async handle(request, call) {
        const { definition, warnings } = await readFile(request, call);
        const { agent, change } = await agents.add(call.tenant, definition, request.markdown);
        return { agent: definitionOf(agent, call), change: CHANGES[change], warnings };
      },
    },
    getAgent: {
      scope: "read_only",
      handle: async ({ name }, call) => ({
        agent: definitionOf(agentNamed(name, call, await agents.all(call.tenant)), call),
      }),
    },
    listAgents: {
      scope: "read_only",
      async handle({ pageSize, pageToken }, call) {
        const after = readPageToken(pageToken, z.string()) ?? "";
        const all = agentsSeenBy(call, await agents.all(call.tenant)).map((agent) => listedDefinitionOf(agent, call));
        // The agent that ended the last page may be gone.
        const rest = all
          .slice(all.findIndex(({ name }) => name === after) + 1)
          .filter(({ name }) => after === "" || isBuiltIn(after) || (!isBuiltIn(name) && name > after));
        const bytesOf = (agent: api.AgentDefinition): number => encodedBytes(api.AgentDefinition, agent);
        const { items, last } = await takePage(rest, pageSizeOf(pageSize), bytesOf);
        return { agents: items, nextPageToken: last ? writePageToken(last.name) : "" };
      },
    },
    removeAgent: {
      scope: "operator",
      async handle({ name }, call) {
        const agent = agentNamed(name, call, await agents.all(call.tenant));
        await agents.remove(call.tenant, name);
        return { agent: definitionOf(agent, call), warnings: [] };
      },
    },
  });
}
