import type { VNode } from "preact";
import { change } from "../api/http.ts";
import type { Task } from "../api/json.ts";
import { Button } from "../ui/button.tsx";
import { Form, useEntered, type Values } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";

export function Rating({ task: { id: taskId, feedback } }: { task: Task }): VNode {
  const save = (values: Values) =>
    change("TaskService", "setFeedback", { taskId, rating: Number(values("rating")), comment: values("comment") });
  return (
    <Form action={useAction()} onSubmit={save} draft={`rating ${taskId}`} class="rating">
      <fieldset class="stars" aria-label="Rating">
        {[1, 2, 3, 4, 5].map((stars) => (
          <label key={stars} title={`${stars} of 5`}>
            <input
              type="radio"
              name="rating"
              value={stars}
              aria-label={`${stars} of 5`}
              required
              defaultChecked={stars === feedback?.rating}
            />
            ★
          </label>
        ))}
      </fieldset>
      <input name="comment" aria-label="Comment" placeholder="How did it go?" defaultValue={feedback?.comment} />
      <Rate isRated={Boolean(feedback)} />
    </Form>
  );
}

function Rate({ isRated }: { isRated: boolean }): VNode {
  const isChanged = useEntered("rating", "comment") !== "";
  return <Button kind="quiet">{isRated && !isChanged ? "Rated ✓" : "Rate"}</Button>;
}
