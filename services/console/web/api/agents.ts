import type * as api from "@cuebus/protocol/api";
import { ApiError } from "./errors.ts";
import { readPages, rpc } from "./http.ts";
import type { Json } from "./json.ts";

export type Agent = Json<api.AgentDefinition>;

export async function listAgents(signal?: AbortSignal, tenantId?: string): Promise<Agent[]> {
  const pages = await readPages((pageToken) => rpc("AgentService", "listAgents", { pageToken, tenantId }, { signal }));
  return pages.flatMap((page) => page.agents ?? []);
}

/** Undefined if there is none. */
export async function findAgent(name: string, signal?: AbortSignal): Promise<Agent | undefined> {
  try {
    return (await rpc("AgentService", "getAgent", { name }, { signal })).agent;
  } catch (error) {
    if (error instanceof ApiError && error.reason === "AGENT_NOT_FOUND") return undefined;
    throw error;
  }
}
