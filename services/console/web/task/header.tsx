import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { change, newRequestId } from "../api/http.ts";
import type { Task } from "../api/json.ts";
import { NewTaskDialog } from "../pages/new-task.tsx";
import { isFinal } from "../state/activity.ts";
import { cachedShare, compact, dollars, duration, visible, whole } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Confirm } from "../ui/dialog.tsx";
import { useNow } from "../ui/hooks.ts";
import { StateBadge } from "../ui/parts.tsx";

interface Props {
  task: Task;
  isReconnecting: boolean;
  onChange(): void;
}

export function TaskHeader({ task, isReconnecting, onChange }: Props): VNode {
  const { id: taskId, title = "", status, usage, steps = 0, createTime = "" } = task;
  const { mayChange } = useCaller();
  const [dialog, setDialog] = useState<"cancel" | "delete" | "follow">();
  const now = useNow(1_000);
  const hasEnded = isFinal(status?.state);
  const close = (): void => setDialog(undefined);
  const cancel = (): Promise<void> =>
    change("TaskService", "cancelTask", { taskId, requestId: newRequestId() }).then(onChange);
  const remove = (): Promise<void> =>
    change("TaskService", "deleteTask", { taskId }).then(() => location.replace("#/tasks"));
  const figures = {
    Steps: whole(steps),
    Input: compact(usage?.inputTokens),
    Cached: cachedShare(usage),
    Output: compact(usage?.outputTokens),
    Cost: dollars(usage?.costUsd),
    Time: duration((hasEnded ? Date.parse(status?.updateTime ?? "") : now) - Date.parse(createTime)),
  };
  return (
    <header class="task-head">
      <span role="status">
        <StateBadge state={status?.state} reason={status?.reason} />
        {isReconnecting && <span class="badge warn">Reconnecting…</span>}
      </span>
      <h1 title={title}>{visible(title)}</h1>
      <dl class="figures">
        {Object.entries(figures).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {mayChange && !hasEnded && <Button onClick={() => setDialog("cancel")}>Cancel task</Button>}
      {mayChange && hasEnded && <Button onClick={() => setDialog("follow")}>Follow up</Button>}
      {mayChange && hasEnded && <Button onClick={() => setDialog("delete")}>Delete</Button>}
      {dialog === "follow" && <NewTaskDialog followsUp={taskId} onClose={close} />}
      {dialog === "cancel" && (
        <Confirm title="Cancel this task?" verb="Stop it" act={cancel} onClose={close}>
          All its agents and commands stop. Its files stay, and a follow-up can go on from here.
        </Confirm>
      )}
      {dialog === "delete" && (
        <Confirm title="Delete this task?" verb="Delete it" act={remove} onClose={close}>
          Its answer, events and files go for good. A follow-up keeps them as its history, until it is deleted too.
        </Confirm>
      )}
    </header>
  );
}
