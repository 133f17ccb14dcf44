import type { Worker } from "@cuebus/actors";
import { type AgentServiceOptions, startAgentService } from "@cuebus/agent";

export function startPlanner(options: AgentServiceOptions): Promise<Worker> {
  return startAgentService("planner", options);
}
