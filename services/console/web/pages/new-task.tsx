import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { newRequestId } from "../api/http.ts";
import { submitTask } from "../api/upload.ts";
import { type Chosen, topOf } from "../state/attachments.ts";
import { requestFrom } from "../state/task-form.ts";
import { AgentPicker } from "../ui/agent-picker.tsx";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Dialog } from "../ui/dialog.tsx";
import { EnvironmentPicker } from "../ui/environment-picker.tsx";
import { FilePicker } from "../ui/file-picker.tsx";
import { Field, Form, type Values } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";
import { LimitFields } from "../ui/limit-fields.tsx";

/** Escape is easily pressed, and must not cost someone a long task text. */
const unsent = new Map<string, string>();

export function NewTaskDialog({ followsUp = "", onClose }: { followsUp?: string; onClose(): void }): VNode {
  const { may } = useCaller();
  const action = useAction();
  const [files, setFiles] = useState<Chosen[]>([]);
  const text = useRef<HTMLTextAreaElement>(null);
  const attempt = useRef({ json: "", files, requestId: "" });
  useEffect(() => text.current?.focus(), []);

  async function submit(values: Values): Promise<void> {
    const sent = files.filter(({ stays }) => !stays);
    const sources = [...new Set(sent.map(topOf))].map((path) => ({ path }));
    const request = { ...requestFrom(values), continueTaskId: followsUp, sources };
    // Pressing again after a lost reply must find the same task, and a changed form must not.
    const json = JSON.stringify(request);
    if (attempt.current.json !== json || attempt.current.files !== files) {
      attempt.current = { json, files, requestId: newRequestId() };
    }
    const task = await submitTask({ ...request, requestId: attempt.current.requestId }, sent);
    unsent.delete(followsUp);
    location.hash = `#/tasks/${task.id}`;
  }

  const inherited = followsUp ? "As before" : undefined;
  return (
    <Dialog title={followsUp ? "Follow up" : "New task"} onClose={onClose} class="roomy">
      <Form action={action} onSubmit={submit} class="stack">
        <Field label="Task" hint={followsUp ? "It goes on from this task's history and files" : undefined}>
          <textarea
            ref={text}
            name="text"
            rows={5}
            required
            placeholder="What should be done?"
            defaultValue={unsent.get(followsUp)}
            onInput={(event) => unsent.set(followsUp, event.currentTarget.value)}
          />
        </Field>
        <FilePicker files={files} onChange={setFiles} />
        <div class="columns">
          <AgentPicker inherited={inherited} />
          <EnvironmentPicker inherited={inherited} />
          <Field label="Ask for approval">
            <select name="approval">
              {inherited && <option value="">{inherited}</option>}
              <option value="APPROVAL_POLICY_WRITES">Before writes outside the sandbox</option>
              <option value="APPROVAL_POLICY_ALWAYS">Before every command</option>
              {may("APPROVE") && <option value="APPROVAL_POLICY_NEVER">Never</option>}
            </select>
          </Field>
        </div>
        <details>
          <summary>Limits, model and more</summary>
          <div class="stack">
            <LimitFields empty={inherited} />
            <div class="columns">
              {may("MODELS") && (
                <Field label="Model">
                  <input name="model" placeholder={inherited ?? "The service's own"} />
                </Field>
              )}
              {may("HOSTS") && (
                <Field label="Hosts it may reach">
                  <input name="allowHosts" placeholder="HOST, *.DOMAIN" />
                </Field>
              )}
              {may("APPROVE") && (
                <Field label="Needs no approval">
                  <input name="allow" placeholder="API, API.OPERATION" />
                </Field>
              )}
            </div>
            {may("INSTRUCT") && (
              <Field label="Standing instructions">
                <textarea name="instructions" rows={2} />
              </Field>
            )}
            {may("INSTRUCT") && (
              <Field label="Set-up script" hint="Bash. It prepares the home folder, and its result is reused">
                <textarea name="setup" rows={2} class="mono" spellcheck={false} placeholder={inherited} />
              </Field>
            )}
            <Field
              label="Labels"
              hint={`KEY=VALUE, one a line${followsUp && ". The earlier ones stay; KEY= drops one"}`}
            >
              <textarea name="labels" rows={2} class="mono" spellcheck={false} />
            </Field>
            <Field label="Schema of the result" hint="JSON Schema">
              <textarea name="schema" rows={2} class="mono" spellcheck={false} />
            </Field>
          </div>
        </details>
        <footer>
          <span class="muted">
            <kbd>Ctrl</kbd> <kbd>Enter</kbd>
          </span>
          <Button kind="primary">{action.busy ? "Submitting…" : "Submit"}</Button>
        </footer>
      </Form>
    </Dialog>
  );
}
