// Lists and contexts, from the index that our own lists read.
import { type ListTasksRequest, type ListTasksResponse, Task, TaskState } from "@a2a-js/sdk";
import type { Row } from "@cuebus/actors";
import { type TaskSummary, taskKeyOf } from "@cuebus/task";
import { z } from "zod";
import { TASK_STATES } from "../present/enums.ts";
import { listedTaskOf } from "../present/task.ts";
import { readPageToken, takePage, writePageToken } from "../rpc/paging.ts";
import type { Call } from "../rpc/service.ts";
import { checked } from "../rpc/validate.ts";
import type { Catalog } from "../tasks/catalog.ts";
import { maySee } from "../tasks/tasks.ts";
import { CONTEXT_ID, placeOf } from "./parts.ts";
import { outlineOf, snapshotOf, stateOf, type Viewer, type Wanted } from "./task.ts";

export type TaskRow = Row<TaskSummary>;

const PageSize = z.int("must be from 1 to 100").min(1, "must be from 1 to 100").max(100, "must be from 1 to 100");
const Time = z.iso
  .datetime({ offset: true, error: "must be a time such as 2030-01-31T12:00:00Z" })
  .transform(Date.parse);
const State = z.enum(TaskState).refine((state) => state !== TaskState.UNRECOGNIZED, "is no state of a task");
const Position = z.tuple([z.number(), z.string()]);
type Position = z.infer<typeof Position>;

const positionOf = ({ key, value }: TaskRow): Position => [value.stateAt, key];
const newestFirst = ([at, id]: Position, [otherAt, otherId]: Position): number =>
  otherAt - at || Number(otherId > id) - Number(otherId < id);

export const threadOf = ({ key }: TaskRow): string => taskKeyOf("", key)?.thread ?? "";

/** The caller's tasks, newest status first. An empty context or agent stands for any. */
export async function rowsOf(catalog: Catalog, call: Call, contextId: string, agent: string): Promise<TaskRow[]> {
  const fits = (row: TaskRow): boolean =>
    maySee(call, row.value) &&
    (agent === "" || (row.value.agentName ?? row.value.agent) === agent) &&
    (contextId === "" || (row.value.metadata[CONTEXT_ID] ?? threadOf(row)) === contextId);
  const rows = (await catalog.rows(call.tenant)).values().filter(fits).toArray();
  return rows.sort((one, other) => newestFirst(positionOf(one), positionOf(other)));
}

export async function listTasks(
  viewer: Viewer,
  catalog: Catalog,
  request: ListTasksRequest,
): Promise<ListTasksResponse> {
  const pageSize = checked("pageSize", PageSize, request.pageSize ?? 50);
  const state: number = checked("status", State, request.status);
  const since = checked("statusTimestampAfter", Time.optional(), request.statusTimestampAfter) ?? 0;
  const before = readPageToken(request.pageToken, Position);
  const all = await rowsOf(catalog, viewer.call, request.contextId, request.tenant);
  const rows = all.filter(
    ({ value }) =>
      value.stateAt >= since && (state === 0 || stateOf({ ...value, state: TASK_STATES[value.state] }) === state),
  );
  const rest = rows.filter((row) => !before || newestFirst(before, positionOf(row)) < 0);
  const wanted: Wanted = {
    historyLength: request.historyLength ?? 0,
    artifacts: request.includeArtifacts ? "urls" : "none",
  };

  async function* listed(): AsyncGenerator<Task> {
    for (const row of rest.slice(0, pageSize)) yield listedTask(viewer, row, wanted);
  }
  const { items } = await takePage(listed(), pageSize, (task) => Buffer.byteLength(JSON.stringify(Task.toJSON(task))));
  const last = items.length < rest.length ? rest[items.length - 1] : undefined;
  return {
    tasks: items,
    pageSize,
    totalSize: rows.length,
    nextPageToken: last ? writePageToken(positionOf(last)) : "",
  };
}

async function listedTask(viewer: Viewer, row: TaskRow, wanted: Wanted): Promise<Task> {
  viewer.call.signal.throwIfAborted();
  const ours = listedTaskOf(row.key, threadOf(row), row.value);
  const outline = outlineOf(placeOf(ours, viewer.http), ours);
  if (wanted.historyLength === 0 && wanted.artifacts === "none" && row.value.state !== "input_required") return outline;
  try {
    return (await snapshotOf(viewer, await viewer.tasks.open(viewer.call, row.key), wanted)).task;
  } catch (err) {
    viewer.tasks.log.debug({ err, task: row.key }, "a task is listed as its row has it");
    return outline;
  }
}
