import type { Worker } from "@cuebus/actors";
import { type AgentServiceOptions, startAgentService } from "@cuebus/agent";

export function startRegistryAgent(options: AgentServiceOptions): Promise<Worker> {
  return startAgentService("registry", options);
}
