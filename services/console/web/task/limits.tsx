import type { VNode } from "preact";
import { change, newRequestId } from "../api/http.ts";
import type { Task } from "../api/json.ts";
import { limitsFrom } from "../state/task-form.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";
import { LimitFields } from "../ui/limit-fields.tsx";

export function LimitsDialog({ task, onChange, onClose }: { task: Task; onChange(): void; onClose(): void }): VNode {
  async function save(values: Values): Promise<void> {
    const request = { taskId: task.id, limits: limitsFrom(values), requestId: newRequestId() };
    await change("TaskService", "updateTaskLimits", request);
    onChange();
    onClose();
  }
  return (
    <Dialog title="Limits" onClose={onClose}>
      <Form action={useAction()} onSubmit={save} class="stack">
        <LimitFields limits={task.limits} empty="none" />
        <p class="muted">
          For all the task's agents together. An empty field leaves that limit as it is, and “none” lifts it.
        </p>
        <footer>
          <Button kind="primary">Save</Button>
        </footer>
      </Form>
    </Dialog>
  );
}
