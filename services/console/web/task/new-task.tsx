import type { VNode } from "preact";
import type { Task } from "../api/json.ts";
import { submitTask } from "../api/upload.ts";
import type { Chosen } from "../state/attachments.ts";
import { LIMITS, requestFrom } from "../state/task-form.ts";
import { AgentPicker } from "../ui/agent-picker.tsx";
import { announce } from "../ui/announce.ts";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Dialog } from "../ui/dialog.tsx";
import { useDraft } from "../ui/drafts.ts";
import { EnvironmentPicker } from "../ui/environment-picker.tsx";
import { FilePicker } from "../ui/file-picker.tsx";
import { Discard, Field, Form, useEntered, type Values } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";
import { LimitFields } from "../ui/limit-fields.tsx";

const FOLDED = [
  ...Object.values(LIMITS).map(({ name }) => name),
  ...["model", "allowHosts", "allow", "instructions", "setup", "labels", "schema"],
];

interface Props {
  followsUp?: string;
  /** Chosen beforehand. Each has a draft of its own. */
  agent?: string;
  onClose(): void;
}

export const newTaskDraft = (followsUp = "", agent = ""): string => `new task ${followsUp}/${agent}`;

export function NewTaskDialog({ followsUp = "", agent, onClose }: Props): VNode {
  const { may } = useCaller();
  const action = useAction();
  const draft = newTaskDraft(followsUp, agent);
  const [files, setFiles] = useDraft<Chosen[]>(`${draft}#files`, []);

  async function submit(values: Values, requestId: string): Promise<Task> {
    return submitTask({ ...requestFrom(values), continueTaskId: followsUp, requestId }, files);
  }

  function open({ id }: Task): void {
    onClose();
    location.hash = `#/tasks/${id}`;
  }

  const inherited = followsUp ? "As before" : undefined;
  return (
    <Dialog title={followsUp ? "Follow up" : "New task"} onClose={onClose} class="roomy">
      <Form action={action} draft={draft} onSubmit={submit} onDone={open} onDoneUnseen={announceStart} class="stack">
        <Field label="Task" hint={followsUp ? "It goes on from this task's history and files" : undefined}>
          <textarea name="text" rows={5} required placeholder="What should be done?" />
        </Field>
        <FilePicker files={files} onChange={setFiles} />
        <div class="columns">
          <AgentPicker chosen={agent} inherited={inherited} />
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
          <FoldedSummary />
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
          <Discard />
          <Button kind="primary">{action.busy ? "Submitting…" : "Submit"}</Button>
        </footer>
      </Form>
    </Dialog>
  );
}

function FoldedSummary(): VNode {
  return (
    <summary>
      <span>Limits, model and more</span> {useEntered(...FOLDED).trim() && <span class="tag live">changed</span>}
    </summary>
  );
}

function announceStart({ id, title }: Task): void {
  announce(`The task “${title}” has started.`, "good", { label: "Open it", href: `#/tasks/${id}` });
}
