import type { Worker } from "@cuebus/actors";
import { type AgentServiceOptions, startAgentService } from "@cuebus/agent";

export function startExecutor(options: AgentServiceOptions): Promise<Worker> {
  return startAgentService("executor", options);
}
