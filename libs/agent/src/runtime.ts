import type { Actor, Bus } from "@cuebus/actors";
import type { Models } from "@cuebus/models";
import type { AgentEntry, AgentMessage } from "@cuebus/protocol";
import type { TaskViews } from "@cuebus/task";
import type { Role } from "./role.ts";
import type { AgentState } from "./state.ts";

/** All the I/O that an agent has, besides its own actor. */
export interface Runtime {
  role: Role;
  bus: Bus;
  views: TaskViews;
  models: Models;
}

export type AgentActor = Actor<AgentState, AgentEntry, AgentMessage>;
