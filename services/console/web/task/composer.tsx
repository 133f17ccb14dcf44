import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { ApiError, isRefusal, mayPass } from "../api/errors.ts";
import { change } from "../api/http.ts";
import type { Task } from "../api/json.ts";
import { hrefOf } from "../state/route.ts";
import { isFinal } from "../state/status.ts";
import { userMessage } from "../state/task-form.ts";
import type { Turn } from "../state/thread.ts";
import { Button } from "../ui/button.tsx";
import { draftNamed, useFromDraft } from "../ui/drafts.ts";
import { Form, type Values } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";
import { NewTaskDialog, newTaskDraft } from "./new-task.tsx";

interface Props {
  tip: Turn;
  turns: number;
  /** Whether the address is that of `tip`. */
  isShown: boolean;
  onFollowUp(task: Task): void;
}

/** The one box of a conversation. It steers the turn that runs, or follows up on the one that has ended. */
export function Composer({ tip: { task, number }, turns, isShown, onFollowUp }: Props): VNode {
  const name = `say ${task.contextId}`;
  const [draft, unsure] = [draftNamed(name), draftNamed(`${name} unsure`)];
  const action = useAction();
  const box = useRef<HTMLTextAreaElement>(null);
  const [fullFormOf, setFullFormOf] = useState<string>();

  // A message that may have arrived goes the same way again, whatever the task has done since, or it could count twice.
  const [sentId, ...sentTo] = useFromDraft(unsure, () => unsure.fields.way) ?? [];
  const isRepeat = useFromDraft(draft, () => draft.requestId === sentId);
  const [verb = "", taskId = ""] = isRepeat ? sentTo : [isFinal(task.status?.state) ? "follow" : "steer", task.id];
  const followsUp = verb === "follow";

  // Whoever wrote to steer has to see that it would now begin a new turn, and the other way round.
  const verbsMet = useRef(new Set<string>()).current;
  if (useFromDraft(draft, () => draft.isEmpty)) verbsMet.clear();
  const hasTurned = verbsMet.add(verb).size > 1;

  async function send(values: Values, requestId: string): Promise<void> {
    const request = { message: userMessage(values("text")), requestId };
    unsure.setField("way", [requestId, verb, taskId]);
    try {
      const { task } = await (followsUp
        ? change("TaskService", "createTask", { ...request, continueTaskId: taskId })
        : change("TaskService", "sendMessage", { ...request, taskId }));
      unsure.clear();
      if (followsUp && task && box.current) onFollowUp(task);
    } catch (error) {
      if (isRefusal(error) && !mayPass(error)) unsure.clear();
      const isLate = error instanceof ApiError && error.reason === "TASK_FINISHED";
      throw isLate ? new Error("The task had ended, so this was not sent. You can send it as a follow-up.") : error;
    }
  }

  // The text moves to the full form. It comes back only if it is all there is, and has not been sent: else the box
  // could send it without its files and settings, or a second time.
  const full = draftNamed(newTaskDraft(fullFormOf ?? taskId));
  const waitsInFull = useFromDraft(full, () => followsUp && !fullFormOf && !full.isEmpty);
  function write(text = ""): void {
    if (box.current) box.current.value = text;
    box.current?.dispatchEvent(new Event("input", { bubbles: true }));
  }
  function openFullForm(): void {
    if (!draft.isEmpty) full.setField("text", [[full, draft].flatMap(({ fields }) => fields.text ?? []).join("\n\n")]);
    write();
    setFullFormOf(taskId);
  }
  function closeFullForm(): void {
    const { text, ...settings } = full.fields;
    if (!full.attempt && Object.keys(settings).length + full.parts.size + full.lost.size === 0) {
      write(text?.[0]);
      full.setField("text", undefined);
    }
    setFullFormOf(undefined);
  }

  const label = followsUp ? "Follow up" : "Steer the task";
  const which = number < turns ? `turn ${number}` : turns > 1 ? "the last turn" : "this task";
  const does = followsUp
    ? `${hasTurned ? "The task has ended. This now follows" : "Follows"} up on ${which}, with its history, files and settings.`
    : `${hasTurned ? "A new turn is running. This now steers" : "Steers"} ${which}. Every agent reads it, except outside sub-agents.`;
  const hint = waitsInFull ? `${does} What you entered in the full form is kept there:` : does;
  return (
    <>
      <Form action={action} onSubmit={send} draft={name} class="composer">
        <textarea
          ref={box}
          name="text"
          rows={1}
          required
          aria-label={label}
          aria-describedby="composer-hint"
          placeholder={`${label}. Ctrl+Enter sends.`}
        />
        <Button kind="primary" decides={hasTurned && verb}>
          {followsUp ? "Follow up" : "Send"}
        </Button>
        <p class={hasTurned || waitsInFull ? "hint warn" : "hint"}>
          <span id="composer-hint" aria-live="polite">
            {isRepeat && !action.busy ? "It may have arrived. Send it again: it counts only once." : hint}
          </span>{" "}
          {!isShown && <a href={hrefOf(`/tasks/${task.id}`)}>Go to that turn</a>}{" "}
          {followsUp && !isRepeat && !action.busy && (
            <Button kind="link" onClick={openFullForm}>
              Add files or change settings
            </Button>
          )}
        </p>
      </Form>
      {fullFormOf && <NewTaskDialog followsUp={fullFormOf} onClose={closeFullForm} />}
    </>
  );
}
