import { rpc } from "../api/http.ts";
import type { Task, TaskState } from "../api/json.ts";
import type { Page } from "../state/listing.ts";

export const PAGE_SIZE = 50;

export interface StateFilter {
  id: string;
  label: string;
  states: TaskState[];
}

export interface Filter {
  state: StateFilter;
  text: string;
}

export const ANY_STATE: StateFilter = { id: "", label: "All", states: [] };

export const STATE_FILTERS: StateFilter[] = [
  ANY_STATE,
  { id: "waiting", label: "Needs you", states: ["TASK_STATE_INPUT_REQUIRED"] },
  { id: "running", label: "Running", states: ["TASK_STATE_SUBMITTED", "TASK_STATE_WORKING"] },
  { id: "completed", label: "Completed", states: ["TASK_STATE_COMPLETED"] },
  { id: "failed", label: "Failed", states: ["TASK_STATE_FAILED", "TASK_STATE_REJECTED"] },
  { id: "canceled", label: "Canceled", states: ["TASK_STATE_CANCELED"] },
];

export async function readPage({ state, text }: Filter, pageToken: string, signal: AbortSignal): Promise<Page> {
  const request = { states: state.states, titleContains: text.toWellFormed(), pageSize: PAGE_SIZE, pageToken };
  const page = await rpc("TaskService", "listTasks", request, { signal });
  const { tasks = [], totalSize = 0, nextPageToken = "" } = page;
  // These wait for a program, not for a person.
  const shown = tasks.filter(({ status }) => state.id !== "waiting" || status?.reason !== "CALLING_TOOL");
  const titles = new Map(tasks.map(({ id, title }) => [id, title]));
  const elsewhere = shown.flatMap(({ contextId = "" }) => (titles.has(contextId) ? [] : contextId));
  for (const { id, title } of await readTasks([...new Set(elsewhere)], signal)) titles.set(id, title);
  const rows = shown.map((task) => ({ task, origin: task.continuedTaskId && titles.get(task.contextId) }));
  return { rows, size: tasks.length, total: totalSize - (tasks.length - shown.length), nextPageToken };
}

export async function readTasks(taskIds: string[], signal: AbortSignal): Promise<Task[]> {
  if (taskIds.length === 0) return [];
  return (await rpc("TaskService", "listTasks", { taskIds, pageSize: taskIds.length }, { signal })).tasks ?? [];
}
