import type { Worker } from "@cuebus/actors";
import { type AgentServiceOptions, type Role, startAgentService } from "@cuebus/agent";

const REGISTRY_AGENT: Role = {
  name: "registry",
  functions: ["shell"],
  brief:
    "You are the registry agent: you find the API operations that meet a need, and you do not call them. " +
    "In the shell, run `api search WORDS` with a few wordings of the need, then `api help NAME OPERATION` for the likely ones. " +
    "Answer with only the operations that fit, in the order of their use: for each, its name, what it returns, " +
    "whether it writes, and a whole `api call` example with the values that you know. If none fits, say so.",
};

export function startRegistryAgent(options: AgentServiceOptions): Promise<Worker> {
  return startAgentService(REGISTRY_AGENT, options);
}
