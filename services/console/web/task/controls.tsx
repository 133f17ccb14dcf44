import type { VNode } from "preact";
import { change, newRequestId } from "../api/http.ts";
import type { Task } from "../api/json.ts";
import { OpenRequests } from "../requests/open-requests.tsx";
import type { Activity } from "../state/activity.ts";
import { textOf, visible } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { useAction } from "../ui/hooks.ts";
import { Problem } from "../ui/parts.tsx";

/** Whatever a task waits for a person to do. */
export function Controls({ task, agents }: { task: Task; agents: Activity["agents"] }): VNode {
  const { reason, message } = task.status ?? {};
  return (
    <>
      {reason === "STOPPED" && <Stopped taskId={task.id} />}
      {reason === "NOT_SERVED" && <p class="notice warn">{visible(textOf(message))}</p>}
      <OpenRequests task={task} agents={agents} />
    </>
  );
}

function Stopped({ taskId }: { taskId: string | undefined }): VNode {
  const action = useAction();
  const resume = () => action.run(() => change("TaskService", "resumeTask", { taskId, requestId: newRequestId() }));
  return (
    <>
      <div class="notice warn stopped">
        <p>It stopped with the command that ran it. Nothing works on it, or reads a message, until it is resumed.</p>
        {useCaller().mayChange && (
          <Button decides onClick={resume}>
            Resume
          </Button>
        )}
      </div>
      <Problem error={action.error} />
    </>
  );
}
