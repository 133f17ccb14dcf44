import { useEffect, useRef } from "preact/hooks";
import type { Link } from "../api/follow.ts";
import { readPages, rpc } from "../api/http.ts";
import type { Task } from "../api/json.ts";
import type { Activity } from "../state/activity.ts";
import { isFinal } from "../state/status.ts";
import { type Turn, tipOf, turnsOf } from "../state/thread.ts";
import { type Loaded, useLive } from "../ui/hooks.ts";
import { useActivity } from "./use-activity.ts";

/** Of a task that has ended with more steps than this, the events are read only when they are asked for. */
const FEW_STEPS = 200;

export interface Watched {
  /** The events say when to look. Status and totals come from the service, which knows which figures are unknown. */
  snapshot: Loaded<Task | undefined>;
  activity: Activity;
  link: Link;
  error?: unknown;
}

const hasEnded = (task: Task | undefined): boolean => isFinal(task?.status?.state);

function useWatched(taskId: string | undefined, needsEvents: boolean): Watched {
  const snapshot = useLive(
    async (signal) => (taskId ? (await rpc("TaskService", "getTask", { taskId }, { signal })).task : undefined),
    taskId ?? "",
  );
  const task = snapshot.value;
  const read = useRef<string>(undefined);
  if (needsEvents || (task && (!hasEnded(task) || (task.steps ?? 0) <= FEW_STEPS))) read.current = taskId;
  const { activity, ...feed } = useActivity(read.current === taskId ? task : undefined);
  useEffect(() => void (activity.events > 0 && !hasEnded(task) && snapshot.reload()), [activity.events]);
  return { snapshot, activity, ...feed };
}

export interface Thread {
  turns: Turn[];
  /** Whether `turns` are all of them. */
  listed: Loaded<unknown>;
  /** The task of the address. */
  shown: Watched & { turn: Turn | undefined };
  /** The turn that the conversation goes on from. It is the only one here that holds a connection open. */
  tip: Watched & { turn: Turn | undefined };
}

/** `made` is a follow-up that this page has just made, so that going to it takes nothing off the page. */
export function useThread(taskId: string, made: Task | undefined, needsEvents: boolean): Thread {
  const shown = useWatched(taskId, needsEvents);
  const before = useRef<Task[]>([]);
  const task = shown.snapshot.value ?? [...before.current, made].find((known) => known?.id === taskId);
  const contextId = task?.contextId ?? "";
  const listed = useLive(async (signal) => (contextId ? listThread(contextId, signal) : undefined), contextId);
  // The list may be from before a turn's end, and would take its answer off the page.
  const ended = new Map(before.current.filter(hasEnded).map((known) => [known.id, known]));
  const others = (listed.value ?? []).map((one) => (hasEnded(one) ? one : (ended.get(one.id) ?? one)));
  const tasks = task ? [...others, task] : [];
  const tipId = tipOf(turnsOf(tasks), taskId)?.task.id;
  const later = useWatched(tipId === taskId ? undefined : tipId, false);
  before.current = task ? tasks.concat(later.snapshot.value ?? []) : [];
  const turns = turnsOf(before.current);
  return {
    turns,
    listed,
    shown: { ...shown, turn: turns.find(({ task }) => task.id === taskId) },
    tip: { ...(tipId === taskId ? shown : later), turn: tipOf(turns, taskId) },
  };
}

async function listThread(contextId: string, signal: AbortSignal): Promise<Task[]> {
  const pages = await readPages((pageToken) =>
    rpc("TaskService", "listTasks", { contextId, pageToken, pageSize: 1_000 }, { signal }),
  );
  return pages.flatMap(({ tasks = [] }) => tasks).reverse();
}
