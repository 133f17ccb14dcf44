// A remote task as the fold of what its agent has sent.
import { hash } from "node:crypto";
import { type Artifact, type Message, type StreamResponse, TaskState, type TaskStatus } from "@a2a-js/sdk";

export interface RemoteTask {
  /** Empty until the agent has made a task, which it need not do. */
  id: string;
  contextId: string;
  status: TaskStatus | undefined;
  artifacts: Map<string, Artifact>;
  /** The agent's last message, where its status has none. */
  lastWords?: Message;
}

export type Phase = "working" | "asks" | "completed" | "failed";

export const noTask = (): RemoteTask => ({ id: "", contextId: "", status: undefined, artifacts: new Map() });

/** `isReply`: it is the first answer to a message of ours, where a plain message is all that will come. */
export function applyEvent(task: RemoteTask, { payload }: StreamResponse, isReply = false): void {
  if (!payload) return;
  if (payload.$case === "message") {
    const state = isReply ? TaskState.TASK_STATE_COMPLETED : TaskState.TASK_STATE_WORKING;
    task.status = { state, message: payload.value, timestamp: undefined };
    return;
  }
  task.id ||= payload.$case === "task" ? payload.value.id : payload.value.taskId;
  task.contextId ||= payload.value.contextId;
  if (payload.$case === "artifactUpdate") {
    const { artifact, append } = payload.value;
    const earlier = append && artifact && task.artifacts.get(artifact.artifactId);
    if (earlier) for (const part of artifact.parts) earlier.parts.push(part);
    else if (artifact) task.artifacts.set(artifact.artifactId || `#${task.artifacts.size}`, artifact);
    return;
  }
  task.status = payload.value.status ?? task.status;
  if (payload.$case === "task" && payload.value.artifacts.length > 0) {
    task.artifacts = new Map(payload.value.artifacts.map((one, at) => [one.artifactId || `#${at}`, one]));
  }
}

export const messageOf = ({ status, lastWords }: RemoteTask): Message | undefined => lastWords ?? status?.message;

export function phaseOf({ status }: RemoteTask): Phase {
  if (status?.state === TaskState.TASK_STATE_COMPLETED) return "completed";
  if (status?.state === TaskState.TASK_STATE_INPUT_REQUIRED) return "asks";
  return failureOf(status) === undefined ? "working" : "failed";
}

const FAILURES = new Map([
  [TaskState.TASK_STATE_FAILED, ""],
  [TaskState.TASK_STATE_REJECTED, "It rejected the task."],
  [TaskState.TASK_STATE_CANCELED, "The task was canceled on its side."],
  [TaskState.TASK_STATE_AUTH_REQUIRED, "It needs an authorization that cuebus cannot give."],
  [TaskState.UNRECOGNIZED, "Its task has a state that A2A 1.0 does not know."],
]);

/** What to say before the agent's own words, if it did not finish. */
export const failureOf = (status: TaskStatus | undefined): string | undefined => status && FAILURES.get(status.state);

const FINAL: (TaskState | undefined)[] = [
  TaskState.TASK_STATE_COMPLETED,
  TaskState.TASK_STATE_FAILED,
  TaskState.TASK_STATE_REJECTED,
  TaskState.TASK_STATE_CANCELED,
];

/** Whether the agent keeps the task open, and so must be told if it is given up. */
export function isOpen(task: RemoteTask): boolean {
  return task.id !== "" && !FINAL.includes(task.status?.state);
}

/** The same for a status however it was fetched, and another for the next. */
export function markOf(status: TaskStatus | undefined): string {
  const said = status?.message
    ? [status.message.messageId, wordsIn(status.message)]
    : Date.parse(status?.timestamp ?? "");
  return hash("sha256", JSON.stringify([status?.state, said])).slice(0, 16);
}

export function wordsIn(message: Message | undefined): string {
  const texts = (message?.parts ?? []).flatMap(({ content }) => {
    if (content?.$case === "data") return JSON.stringify(content.value);
    return content?.$case === "text" ? content.value : [];
  });
  return texts.join("\n").trim();
}
