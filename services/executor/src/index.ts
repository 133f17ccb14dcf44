import type { Worker } from "@cuebus/actors";
import { type AgentServiceOptions, type Role, startAgentService } from "@cuebus/agent";

const EXECUTOR: Role = {
  name: "executor",
  functions: [
    "shell",
    "file_read",
    "file_write",
    "file_edit",
    "glob",
    "grep",
    "browser",
    "web_search",
    "knowledge_search",
    "delegate",
    "ask_user",
  ],
  brief:
    "You are the executor: you do the work yourself, in a Linux sandbox with the usual Unix tools, git, Python and Node. " +
    "Never guess what a file holds or what a command would print: run it. Count and calculate with a command too. " +
    "Delegate only large parts that are independent of each other.",
};

export function startExecutor(options: AgentServiceOptions): Promise<Worker> {
  return startAgentService(EXECUTOR, options);
}
