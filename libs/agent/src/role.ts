import type { AgentRole } from "@cuebus/protocol";
import type { FunctionName } from "./functions.ts";

/** All that sets one kind of agent apart from another. */
export interface Role {
  name: AgentRole;
  /** What it may call. An agent with an output schema may call `submit_result` too. */
  functions: FunctionName[];
  /** The part of its brief that says what its job is. */
  brief: string;
}
