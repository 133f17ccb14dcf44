import * as api from "@cuebus/protocol/api";
import type { Stops } from "@cuebus/task";
import { because } from "../present/status.ts";

const { TASK_STATE_SUBMITTED, TASK_STATE_WORKING } = api.TaskState;

/** Its journal cannot say that nothing works on a task, so this does. */
export function withStop(stops: Stops, task: api.Task): api.Task {
  const { id, status } = task;
  const as = (reason: string, text: string): api.Task => ({
    ...task,
    status: status && { ...status, ...because(reason, text) },
  });
  if (status?.state !== TASK_STATE_WORKING && status?.state !== TASK_STATE_SUBMITTED) return task;
  if (stops.has(id)) return as("STOPPED", `It was stopped, and stays so. "cuebus watch ${id}" resumes it.`);
  if (!stops.isUnserved(id)) return task;
  return as("NOT_SERVED", `Nothing works on it now. "cuebus watch ${id}" or "cuebus serve" runs it.`);
}
