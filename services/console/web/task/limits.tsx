import type { VNode } from "preact";
import { change } from "../api/http.ts";
import type { Task } from "../api/json.ts";
import { limitsFrom } from "../state/task-form.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";
import { LimitFields } from "../ui/limit-fields.tsx";

export function LimitsDialog({ task, onClose }: { task: Task; onClose(): void }): VNode {
  async function save(values: Values, requestId: string): Promise<void> {
    const limits = limitsFrom(values);
    if (!limits) throw new Error("Nothing was changed. Enter a figure, or remove a limit with “No limit”.");
    await change("TaskService", "updateTaskLimits", { taskId: task.id, limits, requestId });
  }
  return (
    <Dialog title="Limits" onClose={onClose}>
      <Form action={useAction()} draft={`limits ${task.id}`} onSubmit={save} onDone={onClose} class="stack">
        <LimitFields limits={task.limits} empty="none" />
        <p class="muted">For all the task's agents together. An empty field leaves that limit as it is.</p>
        <footer>
          <Button kind="primary">Save</Button>
        </footer>
      </Form>
    </Dialog>
  );
}
