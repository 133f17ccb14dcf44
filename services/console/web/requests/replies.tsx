import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { change, newRequestId } from "../api/http.ts";
import type { InputRequest, Task } from "../api/json.ts";
import { visible } from "../state/format.ts";
import { grantOf } from "../state/notes.ts";
import { LimitsDialog } from "../task/limits.tsx";
import { Button } from "../ui/button.tsx";
import { type Caller, useCaller } from "../ui/caller.ts";
import { Confirm } from "../ui/dialog.tsx";
import { Form } from "../ui/form.tsx";
import type { Action } from "../ui/hooks.ts";
import { Problem } from "../ui/parts.tsx";
import { isCut, spelledOut } from "./asked.tsx";
import { isApproval, wordingOf } from "./wording.ts";

/** What agreeing needs, by the kind of the permission or else of the request. */
const RIGHTS: Record<string, Parameters<Caller["may"]>[0]> = {
  host: "HOSTS",
  host_write: "APPROVE",
  operation: "APPROVE",
  INPUT_KIND_BUDGET: "BUDGET",
  INPUT_KIND_RESTORE: "APPROVE",
};

type Answer = { decision: `DECISION_${"APPROVED" | "DENIED" | "ANSWERED"}`; text?: string; forTask?: true };

interface Props {
  task: Task;
  request: InputRequest;
  action: Action;
  draft: string;
  typed: string;
  onAnswered(): void;
}

/** The form holds the text and the one button that sends it. No key that is pressed in it can reach Approve. */
export function Replies({ task, request, action, draft, typed, onAnswered }: Props): VNode {
  const { kind = "", permission } = request;
  const { may, isBoundToUser } = useCaller();
  const [dialog, setDialog] = useState<"limits" | "ending">();
  const ownId = useMemo(newRequestId, []);
  const { yes, no, loss } = wordingOf(request);
  const isQuestion = kind === "INPUT_KIND_QUESTION";
  const right = RIGHTS[permission?.kind ?? kind];
  const mayAgree = !right || may(right) || (isBoundToUser && permission?.ownCredential);
  const mayGrant = permission?.grantable && may("APPROVE");
  // Nobody can agree to what they have seen only the start of.
  const agreeing = { decides: true, disabled: action.busy || isCut(request) };
  const field = { name: "text", readOnly: action.busy };
  const refusing = { decides: true, disabled: action.busy };

  async function send(answer: Answer, requestId = `${ownId} ${answer.decision} ${answer.forTask}`): Promise<void> {
    await change("TaskService", "answerRequest", { taskId: task.id, inputRequestId: request.id, answer, requestId });
    onAnswered();
  }
  const reply = (answer: Answer) => () => action.run(() => send(answer));
  const close = (): void => setDialog(undefined);

  return (
    <>
      {mayAgree && permission && <Scope permission={permission} mayGrant={mayGrant} />}
      <div class="replies">
        {isQuestion && (
          <Form action={action} draft={draft} onSubmit={(values, id) => send(saying("ANSWERED", values("text")), id)}>
            <textarea {...field} rows={1} required aria-label="Your answer" placeholder="Your answer" />
            <Button {...refusing} onClick={reply(saying("DENIED", typed))}>
              {no}
            </Button>
            <Button {...refusing} kind="primary">
              {yes}
            </Button>
          </Form>
        )}
        {isApproval(request) && (
          <Form action={action} draft={draft} onSubmit={(values, id) => send(saying("DENIED", values("text")), id)}>
            <input
              {...field}
              aria-label="Reason for denying"
              placeholder="If you deny it, tell the agent why"
              autocomplete="off"
              onKeyDown={keepEnter}
            />
            <Button {...refusing}>{no}</Button>
          </Form>
        )}
        {loss && (
          <Button {...refusing} onClick={() => setDialog("ending")}>
            {no}
          </Button>
        )}
        {kind === "INPUT_KIND_BUDGET" && mayAgree && (
          <Button onClick={() => setDialog("limits")}>Set other limits</Button>
        )}
        {mayGrant && (
          <Button {...agreeing} onClick={reply({ decision: "DECISION_APPROVED", forTask: true })}>
            Approve for the task
          </Button>
        )}
        {yes && !isQuestion && mayAgree && (
          <Button {...agreeing} kind="primary" onClick={reply({ decision: "DECISION_APPROVED" })}>
            {yes}
          </Button>
        )}
        {!mayAgree && <span class="muted">It waits for someone whose key may agree.</span>}
        {loss && <Problem error={action.error} />}
      </div>
      {dialog === "limits" && <LimitsDialog task={task} onClose={close} />}
      {dialog === "ending" && (
        <Confirm title={`${no}?`} verb={no} act={reply({ decision: "DECISION_DENIED" })} onClose={close}>
          <p class="muted">{visible(task.title ?? "")}</p>
          <p>{loss}</p>
        </Confirm>
      )}
    </>
  );
}

const saying = (decision: "DENIED" | "ANSWERED", text: string): Answer => ({
  decision: `DECISION_${decision}`,
  text: text.trim().toWellFormed(),
});

/** How far an approval reaches. */
function Scope({
  permission,
  mayGrant,
}: {
  permission: NonNullable<InputRequest["permission"]>;
  mayGrant?: boolean;
}): VNode {
  const grant = `${spelledOut(grantOf(permission))} for the rest of the task`;
  if (!permission.once) {
    return (
      <p class="muted">
        <b>Approve</b> allows {grant}.
      </p>
    );
  }
  return (
    <p class="muted">
      <b>Approve</b> lets this through once.{" "}
      {mayGrant && (
        <>
          <b>Approve for the task</b> also allows {grant}, whatever it sends, without asking again.
        </>
      )}
    </p>
  );
}

/** Whoever presses Enter after a remark may mean either answer. */
function keepEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter") return;
  event.preventDefault();
  event.stopPropagation();
}
