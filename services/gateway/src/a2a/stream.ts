// A task's events as A2A's, from a snapshot on.
import { type StreamResponse, TaskState, type TaskStatus } from "@a2a-js/sdk";
import { ROOT_AGENT } from "@cuebus/protocol";
import * as api from "@cuebus/protocol/api";
import { watchTask } from "../events/watch.ts";
import { ANSWER_ID } from "../present/status.ts";
import { artifactsOf } from "./artifacts.ts";
import { type Chunk, Draft } from "./draft.ts";
import { agentSays, placeOf, textOf, textPart } from "./parts.ts";
import { askedOf } from "./requests.ts";
import { statusOf, type Viewer } from "./task.ts";

const { TASK_STATE_SUBMITTED, TASK_STATE_WORKING, TASK_STATE_INPUT_REQUIRED } = api.TaskState;

/** It has neither ended nor stopped for input. */
export const isUnderWay = (status: api.TaskStatus | undefined): boolean =>
  status?.state === TASK_STATE_SUBMITTED || status?.state === TASK_STATE_WORKING;

export async function untilAtRest({ tasks, call }: Viewer, { id, lastCursor }: api.Task): Promise<void> {
  const items = await watchTask(tasks, { taskId: id, afterCursor: lastCursor, includeDeltas: false }, call);
  for await (const { item } of items) {
    const kind = item?.$case === "event" ? item.value.kind : undefined;
    if (kind?.$case === "statusChanged" && !isUnderWay(kind.value.status)) return;
  }
  call.signal.throwIfAborted();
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
    if (status.state !== TASK_STATE_WORKING || text.trim() === "") return;
    const message = agentSays(place, id, [textPart(text)]);
    yield statusUpdate({ state: TaskState.TASK_STATE_WORKING, message, timestamp: event.createTime?.toISOString() });
  }

  /** The root agent goes on after its reply, which was therefore a remark on the way. */
  function* goOn(event: api.Event): Generator<StreamResponse> {
    yield* draft.withdraw().map(artifactUpdate);
    if (lastReply) yield* progress(event, lastReply.messageId, textOf(lastReply));
    lastReply = undefined;
  }

  function* ask(inputRequests: api.InputRequest[]): Generator<StreamResponse> {
    if (status.state !== TASK_STATE_INPUT_REQUIRED) return;
    const [before, now] = [askedOf(status.inputRequests), askedOf(inputRequests)];
    status = { ...status, inputRequests };
    if (now && now.id !== before?.id) yield statusUpdate(statusOf(place, status));
  }

  async function* results(): AsyncGenerator<StreamResponse> {
    for (const artifact of await artifactsOf(place, made, viewer)) {
      const isAnswer = artifact.artifactId === ANSWER_ID;
      yield artifactUpdate(isAnswer ? draft.finish(artifact) : { artifact, append: false, lastChunk: true });
    }
  }

  // With a schema the answer is the argument of a call, and never a reply's text.
  const includeDeltas = task.config?.outputSchema === undefined;
  const request = { taskId: task.id, afterCursor: task.lastCursor, includeDeltas };
  for await (const { item } of await watchTask(viewer.tasks, request, viewer.call)) {
    if (item?.$case === "delta") {
      const { agentId, content } = item.value;
      if (agentId === ROOT_AGENT && content?.$case === "text") yield* draft.add(content.value).map(artifactUpdate);
    }
    if (item?.$case !== "event") continue;
    const { kind, agent } = item.value;
    switch (kind?.$case) {
      case "messageAdded":
        if (agent?.id === ROOT_AGENT) lastReply = kind.value.message;
        break;
      case "modelCallStarted":
      case "toolCallStarted":
        if (agent?.id === ROOT_AGENT) yield* goOn(item.value);
        break;
      case "inputRequested":
        yield* ask([...status.inputRequests, ...(kind.value.request ? [kind.value.request] : [])]);
        break;
      case "inputResolved":
        yield* ask(status.inputRequests.filter(({ id }) => id !== kind.value.inputRequestId));
        break;
      case "artifactUpdated":
        if (kind.value.artifact) made.push(kind.value.artifact);
        break;
      case "statusChanged":
        status = kind.value.status ?? status;
        if (!isUnderWay(status)) {
          yield* results();
          yield* draft.withdraw().map(artifactUpdate);
        }
        yield statusUpdate(statusOf(place, status));
        if (!isUnderWay(status)) return;
    }
  }
  viewer.call.signal.throwIfAborted();
}
