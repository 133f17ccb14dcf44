// A task's events as A2A's, from a snapshot on.

import { type StreamResponse, TaskState, type TaskStatus } from "@a2a-js/sdk";
import { ROOT_AGENT } from "@cuebus/protocol";
import * as api from "@cuebus/protocol/api";
import { CALLING_TOOL } from "@cuebus/task";
import { watchTask } from "../events/watch.ts";
import { ANSWER_ID } from "../present/status.ts";
import { artifactsOf } from "./artifacts.ts";
import { type Chunk, Draft } from "./draft.ts";
import { agentSays, placeOf, textOf, textPart } from "./parts.ts";
import { askedOf, isForPerson } from "./requests.ts";
import { isUnderWay, stateOf, statusOf, type Viewer } from "./task.ts";

/** Returns when the task may have ended or stopped for input. */
export async function untilAtRest({ tasks, call }: Viewer, { id, lastCursor }: api.Task): Promise<void> {
  const items = await watchTask(tasks, { taskId: id, afterCursor: lastCursor, includeDeltas: false }, call);
  for await (const { item } of items) {
    const kind = item?.$case === "event" ? item.value.kind : undefined;
    if (kind?.$case === "statusChanged" && !isUnderWay(kind.value.status)) return;
    if (kind?.$case === "inputRequested" && kind.value.request && isForPerson(kind.value.request)) return;
  }
  call.signal.throwIfAborted();
}

/** For requests that come and go while others are open, which changes no state and so has no status of its own. */
function withRequests(status: api.TaskStatus, inputRequests: api.InputRequest[]): api.TaskStatus {
  if (status.state !== api.TaskState.TASK_STATE_INPUT_REQUIRED || inputRequests.length === 0) return status;
  return { ...status, inputRequests, reason: inputRequests.some(isForPerson) ? "" : CALLING_TOOL };
}

/** What happens after `task`, until it ends or next stops for input. */
export async function* updatesAfter(viewer: Viewer, task: api.Task): AsyncGenerator<StreamResponse> {
  const place = placeOf(task, viewer.http);
  const ids = { taskId: place.taskId, contextId: place.contextId, metadata: undefined };
  const statusUpdate = (status: TaskStatus): StreamResponse => ({
    payload: { $case: "statusUpdate", value: { ...ids, status } },
  });
  const artifactUpdate = (chunk: Chunk): StreamResponse => ({
    payload: { $case: "artifactUpdate", value: { ...ids, ...chunk } },
  });
  const draft = new Draft();
  const made: api.Artifact[] = [];
  let status = task.status ?? api.TaskStatus.create();
  let lastReply: api.Message | undefined;

  function* progress(event: api.Event, id: string, text: string): Generator<StreamResponse> {
    if (stateOf(status) !== TaskState.TASK_STATE_WORKING || text.trim() === "") return;
    const message = agentSays(place, id, [textPart(text)]);
    yield statusUpdate({ state: TaskState.TASK_STATE_WORKING, message, timestamp: event.createTime?.toISOString() });
  }

  /** The root agent goes on after its reply, which was therefore a remark on the way. */
  function* goOn(event: api.Event): Generator<StreamResponse> {
    yield* draft.withdraw().map(artifactUpdate);
    if (lastReply) yield* progress(event, lastReply.messageId, textOf(lastReply));
    lastReply = undefined;
  }

  async function* results(): AsyncGenerator<StreamResponse> {
    for (const artifact of await artifactsOf(place, made, viewer)) {
      const isAnswer = artifact.artifactId === ANSWER_ID;
      yield artifactUpdate(isAnswer ? draft.finish(artifact) : { artifact, append: false, lastChunk: true });
    }
  }

  /** The status after an event, and what else it has to tell. */
  async function* take(event: api.Event): AsyncGenerator<StreamResponse, api.TaskStatus> {
    const { kind, agent } = event;
    const isRoot = agent?.id === ROOT_AGENT;
    switch (kind?.$case) {
      case "messageAdded":
        if (isRoot) lastReply = kind.value.message;
        return status;
      case "modelCallStarted":
      case "toolCallStarted":
        if (isRoot) yield* goOn(event);
        return status;
      case "agentProgressed":
        yield* progress(event, `progress:${event.cursor}`, kind.value.text);
        return status;
      case "artifactUpdated":
        if (kind.value.artifact) made.push(kind.value.artifact);
        return status;
      case "inputRequested": {
        const { request } = kind.value;
        if (!request || status.inputRequests.length === 0) return status;
        // One that is refused as it is made must not end the stream.
        const { open } = (await viewer.tasks.open(viewer.call, task.id)).view.status;
        if (isForPerson(request) && !open.has(request.id)) return status;
        return withRequests(status, [...status.inputRequests, request]);
      }
      case "inputResolved":
        return withRequests(
          status,
          status.inputRequests.filter(({ id }) => id !== kind.value.inputRequestId),
        );
      case "statusChanged":
        return kind.value.status ?? status;
      default:
        return status;
    }
  }

  // With a schema the answer is the argument of a call, and never a reply's text.
  const includeDeltas = task.config?.outputSchema === undefined;
  const request = { taskId: task.id, afterCursor: task.lastCursor, includeDeltas };
  for await (const { item } of await watchTask(viewer.tasks, request, viewer.call)) {
    if (item?.$case === "delta") {
      const { agentId, number, content } = item.value;
      const text = content?.$case === "text" ? content.value : "";
      if (agentId === ROOT_AGENT) yield* draft.add(number, text).map(artifactUpdate);
    }
    if (item?.$case !== "event") continue;
    const before = status;
    status = yield* take(item.value);
    const isNewState = stateOf(status) !== stateOf(before);
    if (!isNewState && askedOf(status)?.id === askedOf(before)?.id) continue;
    const isLast = isNewState && !isUnderWay(status);
    if (isLast) {
      yield* results();
      yield* draft.withdraw().map(artifactUpdate);
    }
    yield statusUpdate(statusOf(place, status));
    if (isLast) return;
  }
  viewer.call.signal.throwIfAborted();
}
