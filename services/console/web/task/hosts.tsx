import type { VNode } from "preact";
import { change } from "../api/http.ts";
import type { Task } from "../api/json.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field, Form, type Values } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";

export function HostsDialog({ task, onClose }: { task: Task; onClose(): void }): VNode {
  async function allow(values: Values, requestId: string): Promise<void> {
    const hosts = values("hosts").match(/[^\s,]+/g) ?? [];
    await change("TaskService", "allowHosts", { taskId: task.id, hosts, requestId });
  }
  return (
    <Dialog title="Allow hosts" onClose={onClose}>
      <Form action={useAction()} draft={`hosts ${task.id}`} onSubmit={allow} onDone={onClose} class="stack">
        <Field label="Hosts">
          <input name="hosts" required placeholder="HOST, *.DOMAIN" />
        </Field>
        <p class="muted">
          For the rest of the task, and its follow-ups. The task's files can leave by an allowed host.
        </p>
        <footer>
          <Button kind="primary">Allow</Button>
        </footer>
      </Form>
    </Dialog>
  );
}
