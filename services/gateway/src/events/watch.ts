// One task's events. They are read from the journals as fast as the caller takes them, so nothing piles up.
import { setTimeout as sleep } from "node:timers/promises";
import * as api from "@cuebus/protocol/api";
import { taskAddress } from "@cuebus/task";
import { z } from "zod";
import { encodedBytes, pageSizeOf, readPageToken, takePage, writePageToken } from "../rpc/paging.ts";
import type { Call } from "../rpc/service.ts";
import type { OpenTask, Tasks } from "../tasks/tasks.ts";
import { Cursors, lastWhole, type Position, refuseAhead, START } from "./cursors.ts";
import { withDeltas } from "./deltas.ts";
import { Replay } from "./replay.ts";

/** A task can end and be deleted while a slow watcher is still behind, and no record would then tell it. */
const STILL_THERE_MS = 15_000;

/** A step writes five records in a few milliseconds, which one read can fetch. */
const GATHER_MS = 30;

export async function watchTask(
  tasks: Tasks,
  { taskId, afterCursor, includeDeltas }: api.WatchTaskRequest,
  call: Call,
): Promise<AsyncIterable<api.WatchTaskResponse>> {
  const task = await tasks.open(call, taskId);
  const events = await eventsAfter(tasks, task, afterCursor, call.signal);
  return includeDeltas ? withDeltas(tasks.bus, task.key, events) : alone(events);
}

async function* alone(events: AsyncIterable<api.Event>): AsyncGenerator<api.WatchTaskResponse> {
  for await (const value of events) yield { item: { $case: "event", value } };
}

export async function listTaskEvents(
  tasks: Tasks,
  request: api.ListTaskEventsRequest,
  call: Call,
): Promise<api.ListTaskEventsResponse> {
  const task = await tasks.open(call, request.taskId);
  const cursor = readPageToken(request.pageToken, z.string()) ?? request.afterCursor;
  const size = pageSizeOf(request.pageSize);
  const events = request.conversationOnly
    ? conversationOf(tasks, task, positionOf(task, cursor))
    : await eventsAfter(tasks, task, cursor, call.signal, task.view.sequence);
  const { items, last } = await takePage(events, size, (event) => encodedBytes(api.Event, event));
  call.signal.throwIfAborted();
  return { events: items, nextPageToken: last ? writePageToken(last.cursor) : "" };
}

const positionOf = ({ key, view }: OpenTask, cursor: string): Position =>
  cursor === "" ? START : Cursors.ofTask(key, view.status.createdAt).read(cursor);

/** All of it is in the task's own journal, so no agent's is read. */
async function* conversationOf(tasks: Tasks, { key, view }: OpenTask, after: Position): AsyncGenerator<api.Event> {
  const replay = await Replay.after(tasks, key, view, 0);
  const questions = new Set<string>();
  for await (const record of tasks.bus.journals.readThrough(taskAddress(key), view.status.sequence)) {
    const events = await replay.eventsOf(record, ({ isNewKind }) => isNewKind);
    for (const { kind } of events) {
      const request = kind?.$case === "inputRequested" ? kind.value.request : undefined;
      if (request?.kind === api.InputKind.INPUT_KIND_QUESTION) questions.add(request.id);
    }
    if (record.sequence <= lastWhole(after)) continue;
    yield* (record.sequence === after.sequence ? events.slice(after.taken) : events).filter(
      ({ kind }) =>
        kind?.$case === "messageAdded" ||
        (kind?.$case === "inputRequested" && questions.has(kind.value.request?.id ?? "")) ||
        (kind?.$case === "inputResolved" && questions.has(kind.value.inputRequestId)),
    );
  }
}

/** Until the task ends or, if it is given, through a record that is known to exist. */
async function eventsAfter(
  tasks: Tasks,
  task: OpenTask,
  cursor: string,
  signal: AbortSignal,
  through?: number,
): Promise<AsyncIterable<api.Event>> {
  const { key, view, submission } = task;
  const after = positionOf(task, cursor);
  if (after.sequence > view.sequence) refuseAhead(after, await tasks.bus.journals.lastSequence());
  const reached = view.sequence >= after.sequence ? view : await tasks.views.get(key, after.sequence);
  const replay = await Replay.after(tasks, key, reached, lastWhole(after));
  const isDone = (sequence: number): boolean => replay.hasEnded || (through !== undefined && sequence >= through);

  // An agent that has called a tool waits for as long as the event of that call does.
  const gather = submission.tools ? undefined : () => sleep(GATHER_MS);

  async function* follow(): AsyncGenerator<api.Event> {
    if (isDone(lastWhole(after))) return;
    const deleted = new AbortController();
    const check = (): void => {
      tasks.refuseDeleted(key).catch((error) => error.kind === "not_found" && deleted.abort(error));
    };
    const timer = setInterval(check, STILL_THERE_MS).unref();
    try {
      const stop = AbortSignal.any([signal, deleted.signal]);
      for await (const record of tasks.bus.journals.follow(key, lastWhole(after), stop, gather)) {
        timer.refresh();
        const events = await replay.eventsOf(record, ({ isNewKind }) => isNewKind);
        yield* record.sequence === after.sequence ? events.slice(after.taken) : events;
        if (isDone(record.sequence)) return;
      }
      stop.throwIfAborted();
    } finally {
      clearInterval(timer);
    }
  }
  return follow();
}
