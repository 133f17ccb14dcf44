import type { VNode } from "preact";
import { change } from "../api/http.ts";
import type { Task } from "../api/json.ts";
import { Button } from "../ui/button.tsx";
import { useDraft } from "../ui/drafts.ts";
import { Form } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";

export function Rating({ task: { id: taskId, feedback: saved = {} } }: { task: Task }): VNode {
  const [rating, setRating] = useDraft(`rating ${taskId}`, saved.rating ?? 0);
  const [comment, setComment] = useDraft(`comment ${taskId}`, saved.comment ?? "");
  const isSaved = rating === saved.rating && comment.trim() === (saved.comment ?? "");
  const save = () => change("TaskService", "setFeedback", { taskId, rating, comment: comment.trim().toWellFormed() });
  return (
    <Form action={useAction()} onSubmit={save} class="rating">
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
        aria-label="Comment"
        placeholder="How did it go?"
        value={comment}
        onInput={(event) => setComment(event.currentTarget.value)}
      />
      <Button kind="quiet">{isSaved ? "Rated ✓" : "Rate"}</Button>
    </Form>
  );
}
