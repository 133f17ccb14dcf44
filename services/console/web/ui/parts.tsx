import type { ComponentChildren, VNode } from "preact";
import { mayPass, messageOf } from "../api/errors.ts";
import type { TaskState } from "../api/json.ts";
import { ago, visible, wordsOf } from "../state/format.ts";
import { Button } from "./button.tsx";
import { type Loaded, useNow } from "./hooks.ts";

type Parent = { children?: ComponentChildren };

const STATES: Partial<Record<TaskState, [label: string, tone: string]>> = {
  TASK_STATE_SUBMITTED: ["Queued", "plain"],
  TASK_STATE_WORKING: ["Working", "live"],
  TASK_STATE_INPUT_REQUIRED: ["Needs you", "warn"],
  TASK_STATE_COMPLETED: ["Completed", "good"],
  TASK_STATE_FAILED: ["Failed", "bad"],
  TASK_STATE_CANCELED: ["Canceled", "plain"],
  TASK_STATE_REJECTED: ["Rejected", "bad"],
};

/** These say more than the state that they come with. */
const REASONS: Record<string, [label: string, tone: string]> = {
  CALLING_TOOL: ["Calling a tool", "live"],
  STOPPED: ["Stopped", "plain"],
  NOT_SERVED: ["Queued", "plain"],
};

interface BadgeProps {
  state: TaskState | undefined;
  reason?: string | undefined;
  bare?: boolean;
}

export function StateBadge({ state, reason, bare }: BadgeProps): VNode {
  const known = REASONS[reason ?? ""] ?? (state && STATES[state]);
  const [label, tone] = known ?? [wordsOf(state, "TASK_STATE_"), "plain"];
  if (bare) return <span class={`dot ${tone}`} role="img" aria-label={label} title={label} />;
  return (
    <span class={`badge ${tone}`}>
      <span class="dot" />
      {label}
    </span>
  );
}

export function Ago({ time }: { time: string | undefined }): VNode | null {
  const now = useNow(30_000);
  if (!time) return null;
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {ago(time, now)}
    </time>
  );
}

export function Empty({ title, children }: Parent & { title: string }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Problem({ error }: { error: unknown }): VNode | null {
  if (!error) return null;
  return (
    <p class={`notice ${mayPass(error) ? "warn" : "bad"}`} role="alert">
      {visible(messageOf(error))}
      {mayPass(error) && " Trying again…"}
    </p>
  );
}

/** What stands in for a value that has not come. */
export function Awaiting({ loaded, what }: { loaded: Loaded<unknown>; what: string }): VNode {
  if (!loaded.error) return <p class="empty loading">Loading {what}…</p>;
  return (
    <Empty title={`Could not load ${what}`}>
      <p role="alert">{visible(messageOf(loaded.error))}</p>
      {mayPass(loaded.error) ? <p>Trying again…</p> : <Button onClick={loaded.reload}>Try again</Button>}
    </Empty>
  );
}
