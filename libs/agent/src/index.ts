import { type Bus, startWorker, type Worker, type WorkerOptions } from "@cuebus/actors";
import type { Models } from "@cuebus/models";
import { TaskViews } from "@cuebus/task";
import { createAgentBehavior } from "./loop.ts";
import type { Role } from "./role.ts";

export type { Role };

export interface AgentServiceOptions extends WorkerOptions {
  bus: Bus;
  models: Models;
}

/** Serves the mailboxes of one kind of agent. Any number of replicas may. */
export function startAgentService(role: Role, { bus, models, ...options }: AgentServiceOptions): Promise<Worker> {
  return startWorker(bus, createAgentBehavior({ role, bus, models, views: new TaskViews(bus) }), options);
}
