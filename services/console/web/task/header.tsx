import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { change } from "../api/http.ts";
import type { Task } from "../api/json.ts";
import { cachedShare, compact, counted, dollars, duration, UNKNOWN, visible, whole } from "../state/format.ts";
import { isFinal } from "../state/status.ts";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Confirm } from "../ui/dialog.tsx";
import { useNow } from "../ui/hooks.ts";
import { StateBadge } from "../ui/parts.tsx";
import type { Thread } from "./use-thread.ts";

interface Props {
  task: Task;
  thread: Thread;
  children: ComponentChildren;
}

export function TaskHeader({ task, thread, children }: Props): VNode {
  const { id: taskId, title = "", status, usage, steps = 0, createTime = "" } = task;
  const { turns, shown, tip } = thread;
  const { mayChange } = useCaller();
  const [dialog, setDialog] = useState<"cancel" | "delete">();
  const now = useNow(1_000);
  const hasEnded = isFinal(status?.state);
  const close = (): void => setDialog(undefined);
  const cancel = (requestId: string) => change("TaskService", "cancelTask", { taskId, requestId });
  async function remove(): Promise<void> {
    const from = location.hash;
    await change("TaskService", "deleteTask", { taskId });
    if (location.hash === from) location.replace("#/tasks");
  }
  function askToDelete(): void {
    thread.listed.reload();
    setDialog("delete");
  }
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
        {[shown.link, tip.link].includes("reconnecting") && <span class="badge warn">Reconnecting…</span>}
        {turns.length > 1 && (
          <span class="badge plain">
            Turn {shown.turn?.number} of {turns.length}
          </span>
        )}
      </span>
      <h1 title={title}>{visible(title)}</h1>
      {mayChange && !hasEnded && <Button onClick={() => setDialog("cancel")}>Cancel task</Button>}
      {mayChange && hasEnded && (
        <Button key="delete" onClick={askToDelete}>
          Delete
        </Button>
      )}
      <div class="task-bar">
        {children}
        <dl class="figures">
          {Object.entries(figures).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd title={value === UNKNOWN ? "Not known, which is not zero. Activity says why." : undefined}>
                {value}
              </dd>
            </div>
          ))}
        </dl>
      </div>
      {dialog === "cancel" && (
        <Confirm title="Cancel this task?" verb="Stop it" act={cancel} onClose={close}>
          All its agents and commands stop. Its files stay, and a follow-up can go on from here.
        </Confirm>
      )}
      {dialog === "delete" && (
        <Confirm title="Delete this task?" verb="Delete it" act={remove} onClose={close}>
          {whatDeletingDoes(task, thread)}
        </Confirm>
      )}
    </header>
  );
}

function whatDeletingDoes({ id }: Task, { turns, listed, shown }: Thread): string {
  const heirs = turns.filter(({ task }) => task.continuedTaskId === id).length;
  const hidden = "It can no longer be opened, but its text and files stay";
  if (heirs === 1) return `${hidden}: its follow-up keeps them as its history, until that is deleted too.`;
  if (heirs > 1)
    return `${hidden}: its ${counted(heirs, "follow-up")} keep them as history, until they are deleted too.`;
  const gone = `Its answer, events and files go for good.${turns.length > 1 ? " The other turns stay." : ""}`;
  // What a turn after a deleted one goes on from cannot be seen from here.
  const isUnsure = !listed.value || turns.slice(shown.turn?.number).some(({ isAfterGap }) => isAfterGap);
  return isUnsure ? `${gone} A follow-up that goes on from it keeps its history, until that is deleted too.` : gone;
}
