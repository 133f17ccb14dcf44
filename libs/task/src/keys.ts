// A task's id names its thread too, so that its subjects follow from the id with no look-up.
import { hash, randomUUID } from "node:crypto";
import type { Address, Outgoing, TaskKey } from "@cuebus/actors";
import {
  type AgentMessage,
  type AgentRef,
  type ReviewMessage,
  SANDBOX_ACTOR,
  type SandboxMessage,
  TASK_ACTOR,
  type TaskMessage,
} from "@cuebus/protocol";

export const TASK_ROLE = "task";
export const SANDBOX_ROLE = "sandbox";
export const REVIEW_ROLE = "review";
export const REVIEW_ACTOR = "review";

const TASK_ID = /^([0-9a-f]{16})(-[0-9a-f]{10})?$/;

/** The same request id gives the same task, which is what makes a repeated request harmless. */
export function mintTaskKey(tenant: string, { requestId, thread }: { requestId?: string; thread?: string }): TaskKey {
  const digest = hash("sha256", JSON.stringify([tenant, requestId || randomUUID()]));
  if (thread !== undefined) return { tenant, thread, task: `${thread}-${digest.slice(0, 10)}` };
  return { tenant, thread: digest.slice(0, 16), task: digest.slice(0, 16) };
}

/** Undefined for text that is no task's id. */
export function taskKeyOf(tenant: string, task: string): TaskKey | undefined {
  const thread = TASK_ID.exec(task)?.[1];
  return thread === undefined ? undefined : { tenant, thread, task };
}

/** An address's task alone, for reading all its journals. */
export function taskOf({ tenant, thread, task }: TaskKey): TaskKey {
  return { tenant, thread, task };
}

export function taskAddress(key: TaskKey): Address {
  return { ...taskOf(key), role: TASK_ROLE, actor: TASK_ACTOR };
}

export function toTask(id: string, body: TaskMessage): Outgoing {
  return { to: { role: TASK_ROLE, actor: TASK_ACTOR }, id, body };
}

export function toSandbox(id: string, body: SandboxMessage): Outgoing {
  return { to: { role: SANDBOX_ROLE, actor: SANDBOX_ACTOR }, id, body };
}

export function toReviewer(): Outgoing {
  const body: ReviewMessage = { type: "review" };
  return { to: { role: REVIEW_ROLE, actor: REVIEW_ACTOR }, id: "review", body };
}

export function toAgent(agent: AgentRef, id: string, body: AgentMessage): Outgoing {
  return { to: { role: agent.role, actor: agent.id }, id, body };
}
