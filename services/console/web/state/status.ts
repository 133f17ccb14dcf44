import type { Task, TaskState } from "../api/json.ts";

export const isFinal = (state: TaskState | undefined): boolean =>
  ["TASK_STATE_COMPLETED", "TASK_STATE_FAILED", "TASK_STATE_CANCELED", "TASK_STATE_REJECTED"].includes(state ?? "");

/** It has not ended, and yet nothing works on it. */
export const isHalted = ({ status }: Task): boolean => status?.reason === "STOPPED" || status?.reason === "NOT_SERVED";
