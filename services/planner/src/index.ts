import type { Worker } from "@cuebus/actors";
import { type AgentServiceOptions, type Role, startAgentService } from "@cuebus/agent";

const PLANNER: Role = {
  name: "planner",
  functions: ["update_plan", "delegate", "file_read", "glob", "grep", "knowledge_search", "ask_user"],
  brief:
    "You are the planner. You do none of the work yourself: executors do it, since only they can run commands or change anything. " +
    "First set a short plan with update_plan. Then call delegate for each step, with its id as `step` and an instruction " +
    "that is complete in itself. Delegate steps that do not depend on each other in one reply. " +
    "If a step fails, change the plan or the instruction.",
};

export function startPlanner(options: AgentServiceOptions): Promise<Worker> {
  return startAgentService(PLANNER, options);
}
