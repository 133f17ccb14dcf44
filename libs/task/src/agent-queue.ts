// Which of a task's agents may run. It is a fold over all their journals, so every replica comes to the same order, and
// a restart loses none of it. A parent gives up its place while it waits for children, and gets that of the last one
// to finish: so no tree can deadlock, and no parent has to queue again.
import type { AgentEntry } from "@cuebus/protocol";

export const MAX_RUNNING_AGENTS = 128;
export const MAX_AGENTS = 2_000;

export interface AgentQueue {
  /** Of each child that the task has room for. One that was queued and is not here is one too many. */
  parents: Map<string, string>;
  /** By parent, those that have not finished. */
  children: Map<string, Set<string>>;
  running: Set<string>;
  /** In order. */
  waiting: Set<string>;
  /** Children that have a place and are yet to be started, each with the agent that made room and must say so. */
  due: Map<string, string>;
}

export function emptyQueue(): AgentQueue {
  return { parents: new Map(), children: new Map(), running: new Set(), waiting: new Set(), due: new Map() };
}

export function applyToQueue(queue: AgentQueue, agent: string, entry: AgentEntry): void {
  const { parents, children, running, waiting, due } = queue;
  if (entry.type === "dispatched") due.delete(entry.callId);
  // A replica of 0.1.0 starts a child that has no place yet.
  if (entry.type === "dispatched" && waiting.delete(entry.callId)) running.add(entry.callId);
  if (entry.type === "finished") leave(queue, agent);
  // The root is one of the agents.
  else if (entry.type === "queued" && parents.size + 1 < MAX_AGENTS) {
    parents.set(entry.callId, agent);
    children.set(agent, (children.get(agent) ?? new Set<string>()).add(entry.callId));
    waiting.add(entry.callId);
    running.delete(agent);
  }
  for (const next of waiting) {
    if (running.size >= MAX_RUNNING_AGENTS) break;
    waiting.delete(next);
    running.add(next);
    due.set(next, agent);
  }
}

function leave({ parents, children, running, waiting, due }: AgentQueue, agent: string): void {
  running.delete(agent);
  // An agent that fails will not start the children that it had queued.
  for (const child of children.get(agent) ?? []) {
    waiting.delete(child);
    if (due.delete(child)) running.delete(child);
  }
  children.delete(agent);
  const parent = parents.get(agent) ?? "";
  const siblings = children.get(parent);
  if (siblings?.delete(agent) && siblings.size === 0) running.add(parent);
}
