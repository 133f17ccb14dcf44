import { spellOut } from "@cuebus/system/spell-out";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { change, newRequestId, readText } from "../api/http.ts";
import type { InputRequest, Task } from "../api/json.ts";
import { viewCall } from "../state/calls.ts";
import { visible } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { type Caller, useCaller } from "../ui/caller.ts";
import { Form, type Values } from "../ui/form.tsx";
import { useAction, useLoad } from "../ui/hooks.ts";
import { download } from "../ui/long-text.tsx";
import { Problem } from "../ui/parts.tsx";
import { LimitsDialog } from "./limits.tsx";

const APPROVAL = { title: "Approval", yes: "Approve", no: "Deny" };
const WORDING: Record<string, typeof APPROVAL> = {
  INPUT_KIND_QUESTION: { title: "Question", yes: "Answer", no: "Decline" },
  INPUT_KIND_BUDGET: { title: "Limit reached", yes: "Grant as much again", no: "End the task" },
  INPUT_KIND_LOOP: { title: "The agent repeats itself", yes: "Let it go on", no: "End the agent" },
  INPUT_KIND_PROVIDER: { title: "The provider refuses", yes: "Try again", no: "End the task" },
  INPUT_KIND_CAP: { title: "It waits at a spending cap", yes: "", no: "End the task" },
  INPUT_KIND_RESTORE: { title: "Restored from a backup", yes: "Let it go on", no: "Cancel the task" },
};

/** What agreeing needs, by the kind of the permission or else of the request. */
const RIGHTS: Record<string, Parameters<Caller["may"]>[0]> = {
  host: "HOSTS",
  host_write: "APPROVE",
  operation: "APPROVE",
  INPUT_KIND_BUDGET: "BUDGET",
  INPUT_KIND_RESTORE: "APPROVE",
};

interface Props {
  task: Task;
  request: InputRequest;
  asker: string | undefined;
  onChange(): void;
}

export function RequestCard({ task, request, asker, onChange }: Props): VNode {
  const { id: taskId = "" } = task;
  const { kind = "", permission, toolCall, bodyArtifactId } = request;
  const { mayChange, may, isBoundToUser } = useCaller();
  const action = useAction();
  const [isRaising, setRaising] = useState(false);
  const wording = WORDING[kind] ?? APPROVAL;
  const isQuestion = kind === "INPUT_KIND_QUESTION";
  const isOwn = isBoundToUser && permission?.ownCredential;
  const right = RIGHTS[permission?.kind ?? kind];
  const mayAgree = !right || may(right) || isOwn;
  // Nobody can approve what they have seen only the start of.
  const whole = useLoad(
    async (signal) => ({
      text: request.truncated ? await readText(taskId, `request:${request.id}`, signal) : request.text,
      arguments: toolCall?.truncated ? await readText(taskId, `call:${toolCall.id}`, signal) : toolCall?.arguments,
    }),
    "",
  );

  async function answer(decision: "APPROVED" | "DENIED" | "ANSWERED", text: string, forTask?: true): Promise<void> {
    const answer = { decision: `DECISION_${decision}`, text, forTask } as const;
    await change("TaskService", "answerRequest", {
      taskId,
      inputRequestId: request.id,
      answer,
      requestId: newRequestId(),
    });
    onChange();
  }

  const [text, setText] = useState("");
  const agree = (values: Values): Promise<void> =>
    isQuestion ? answer("ANSWERED", values("text")) : answer("APPROVED", "");
  const deny = (): Promise<void> => action.run(() => answer("DENIED", text.trim().toWellFormed()));
  const grant = (): Promise<void> => action.run(() => answer("APPROVED", "", true));
  const saveBody = (): Promise<void> =>
    action.run(() => download(taskId, { artifact: bodyArtifactId ?? "" }, `${request.id}.body`));
  const show = (text: string): string => (wording === APPROVAL ? spellOut(visible(text)) : visible(text));
  // Below the question stands the request that will be sent.
  const [question = "", ...sent] = permission?.once ? (whole.value?.text ?? "").split("\n") : [whole.value?.text];
  const type = ({ currentTarget }: { currentTarget: { value: string } }): void => setText(currentTarget.value);
  return (
    <article class="request">
      <h2>
        {wording.title} {asker && <span class="muted">· {asker}</span>}
      </h2>
      <p class="prose">{show(question)}</p>
      {sent.length > 0 && <pre class="output">{show(sent.join("\n"))}</pre>}
      {bodyArtifactId && (
        <p>
          <Button onClick={saveBody}>Download the whole body</Button>
        </p>
      )}
      {permission?.once && <p class="muted">It comes from this call:</p>}
      {permission && !permission.once && (
        <p class="muted">
          Approving grants <code>{show(permission.target ?? "")}</code> for the rest of the task. This call needed it:
        </p>
      )}
      {toolCall &&
        whole.value &&
        !isQuestion &&
        viewCall({ arguments: whole.value.arguments }).fields.map(([name, value]) => (
          <div key={name} class="argument">
            <span class="muted">{show(name)}</span>
            <pre class="output">{show(value)}</pre>
          </div>
        ))}
      <Problem error={whole.error} />
      {mayChange && (
        <Form action={action} onSubmit={agree} class="replies">
          {isQuestion && (
            <textarea name="text" rows={1} required aria-label="Your answer" placeholder="Your answer" onInput={type} />
          )}
          {wording === APPROVAL && (
            // Enter in a remark for a denial must not approve.
            <input
              aria-label="Reason for denying"
              placeholder="If you deny it, tell the agent why"
              onInput={type}
              onKeyDown={keepEnter}
            />
          )}
          <Button onClick={deny}>{wording.no}</Button>
          {kind === "INPUT_KIND_BUDGET" && mayAgree && (
            <Button onClick={() => setRaising(true)}>Set other limits</Button>
          )}
          {permission?.grantable && may("APPROVE") && (
            <Button onClick={grant} disabled={!whole.value}>
              Allow {permission.kind === "operation" ? "every call of" : "every write to"}{" "}
              {show(permission.target ?? "")} in this task
            </Button>
          )}
          {kind === "INPUT_KIND_CAP" ? null : mayAgree ? (
            <Button kind="primary" disabled={!whole.value}>
              {wording.yes}
            </Button>
          ) : (
            <span class="muted">It waits for someone whose key may agree.</span>
          )}
        </Form>
      )}
      {isRaising && <LimitsDialog task={task} onChange={onChange} onClose={() => setRaising(false)} />}
    </article>
  );
}

function keepEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter") return;
  event.preventDefault();
  event.stopPropagation();
}
