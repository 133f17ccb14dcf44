import type { Row } from "@cuebus/actors";
import * as api from "@cuebus/protocol/api";
import { type TaskSummary, taskKeyOf, totalUsage } from "@cuebus/task";
import { z } from "zod";
import { TASK_STATES } from "../present/enums.ts";
import { listedTaskOf } from "../present/task.ts";
import { encodedBytes, pageSizeOf, readPageToken, takePage, writePageToken } from "../rpc/paging.ts";
import type { Call } from "../rpc/service.ts";
import { checked, ShortText } from "../rpc/validate.ts";
import type { Catalog } from "./catalog.ts";
import { feedbackOf, feedbackTable } from "./feedback.ts";
import { finderOf } from "./search.ts";
import { withStop } from "./stopped.ts";
import { maySee, type Tasks } from "./tasks.ts";

/** A row changes only with its task's state. For this many working tasks of a page, the figures are read afresh. */
const LIVE_ROWS = 100;

const Sequence = z.int().nonnegative();

interface Listed {
  task: api.Task;
  sequence: number;
}

export async function listTasks(
  tasks: Tasks,
  catalog: Catalog,
  request: api.ListTasksRequest,
  call: Call,
): Promise<api.ListTasksResponse> {
  const size = pageSizeOf(request.pageSize);
  const before = readPageToken(request.pageToken, Sequence) ?? Number.POSITIVE_INFINITY;
  const rows = [...(await catalog.rows(call.tenant)).values()].filter(matcherOf(request, call)).reverse();
  const rest = rows.values().filter(({ sequence }) => sequence < before);
  const page = await pageOf(
    rest.map((row) => ({ task: withStop(tasks.stops, listed(call, row)), sequence: row.sequence })),
    size,
  );
  const working = page.tasks.filter(({ status }) => status?.state === TASK_STATES.working).slice(0, LIVE_ROWS);
  // A task whose journals cannot be read keeps the figures of its row.
  await Promise.allSettled(working.map((task) => refresh(tasks, call, task)));
  return { ...page, totalSize: rows.length };
}

export async function listFeedback(
  { bus }: Tasks,
  catalog: Catalog,
  { pageSize, pageToken, minRating, maxRating }: api.ListFeedbackRequest,
  call: Call,
): Promise<api.ListFeedbackResponse> {
  const after = readPageToken(pageToken, Sequence);
  const rows = await catalog.rows(call.tenant);
  async function* rated(): AsyncGenerator<Listed> {
    for await (const { key, value, sequence } of feedbackTable(bus, call.tenant).rows(after)) {
      const row = rows.get(key);
      if (!row || !maySee(call, row.value) || value.rating < minRating) continue;
      if (maxRating > 0 && value.rating > maxRating) continue;
      yield { task: { ...listed(call, row), feedback: feedbackOf(value) }, sequence };
    }
  }
  return pageOf(rated(), pageSizeOf(pageSize));
}

function matcherOf(request: api.ListTasksRequest, call: Call): (row: Row<TaskSummary>) => boolean {
  const { contextId } = request;
  const user = checked("user", ShortText, request.user);
  const ids = new Set(request.taskIds);
  const states = new Set(request.states);
  const after = request.statusTimeAfter?.getTime() ?? Number.NEGATIVE_INFINITY;
  const labels = Object.entries(request.metadata);
  const finds = finderOf(request.titleContains);
  return ({ key, value }) =>
    maySee(call, value) &&
    (ids.size === 0 || ids.has(key)) &&
    (states.size === 0 || states.has(TASK_STATES[value.state])) &&
    value.stateAt > after &&
    (user === "" || value.user === user) &&
    (contextId === "" || taskKeyOf(call.tenant, key)?.thread === contextId) &&
    labels.every(([name, label]) => value.metadata[name] === label) &&
    finds(key, value);
}

function listed(call: Call, { key, value }: Row<TaskSummary>): api.Task {
  return listedTaskOf(key, taskKeyOf(call.tenant, key)?.thread ?? "", value);
}

async function pageOf(
  source: Iterable<Listed> | AsyncIterable<Listed>,
  size: number,
): Promise<{ tasks: api.Task[]; nextPageToken: string }> {
  const { items, last } = await takePage(source, size, ({ task }) => encodedBytes(api.Task, task));
  return { tasks: items.map(({ task }) => task), nextPageToken: last ? writePageToken(last.sequence) : "" };
}

async function refresh({ views }: Tasks, { tenant }: Call, task: api.Task): Promise<void> {
  const { spending, updatedAt, model } = await views.get({ tenant, thread: task.contextId, task: task.id });
  Object.assign(task, { steps: spending.steps, usage: totalUsage(spending), updateTime: new Date(updatedAt) });
  if (task.config && model) task.config.model = model;
}
