import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { change } from "../api/http.ts";
import type { Task } from "../api/json.ts";
import { type Activity, isFinal } from "../state/activity.ts";
import { userMessage } from "../state/task-form.ts";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Form, type Values } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";
import { RequestCard } from "./request.tsx";

interface Props {
  task: Task;
  onChange(): void;
}

export function Controls({ task, agents, onChange }: Props & { agents: Activity["agents"] }): VNode {
  const { mayChange } = useCaller();
  // A call of the caller's tool is no question to whoever looks on. Its row says what it waits for.
  const requests = task.status?.inputRequests?.filter(({ kind }) => kind !== "INPUT_KIND_TOOL") ?? [];
  const Control = isFinal(task.status?.state) ? Rating : Steering;
  return (
    <>
      {requests.length > 0 && (
        <section class="requests" aria-label="Open requests">
          {requests.map((request) => (
            <RequestCard
              key={request.id}
              task={task}
              request={request}
              asker={agents.get(request.agentId ?? "")?.name}
              onChange={onChange}
            />
          ))}
        </section>
      )}
      {mayChange && <Control task={task} onChange={onChange} />}
    </>
  );
}

function Steering({ task }: Props): VNode {
  async function send(values: Values, requestId: string): Promise<void> {
    const request = { taskId: task.id, message: userMessage(values("text")), requestId };
    await change("TaskService", "sendMessage", request);
  }
  return (
    <Form action={useAction()} onSubmit={send} draft={`steer ${task.id}`} class="composer">
      <textarea
        name="text"
        rows={1}
        required
        aria-label="Steer the task"
        placeholder="Steer the task. Ctrl+Enter sends."
      />
      <Button>Send</Button>
    </Form>
  );
}

function Rating({ task, onChange }: Props): VNode {
  const saved = task.feedback ?? {};
  const [rating, setRating] = useState(saved.rating ?? 0);
  const [comment, setComment] = useState(saved.comment ?? "");
  const isSaved = rating === saved.rating && comment.trim() === (saved.comment ?? "");
  const save = (values: Values): Promise<void> =>
    change("TaskService", "setFeedback", { taskId: task.id, rating, comment: values("comment") }).then(onChange);
  return (
    <Form action={useAction()} onSubmit={save} class="composer">
      <fieldset class="stars" aria-label="Rating">
        {[1, 2, 3, 4, 5].map((stars) => (
          <label key={stars} class={stars <= rating ? "lit" : ""} title={`${stars} of 5`}>
            <input
              type="radio"
              name="rating"
              aria-label={`${stars} of 5`}
              required
              checked={stars === rating}
              onChange={() => setRating(stars)}
            />
            ★
          </label>
        ))}
      </fieldset>
      <input
        name="comment"
        aria-label="Comment"
        placeholder="How did it go?"
        value={comment}
        onInput={(event) => setComment(event.currentTarget.value)}
      />
      <Button>{isSaved ? "Rated ✓" : "Rate"}</Button>
    </Form>
  );
}
