import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { InputRequest, Task } from "../api/json.ts";
import { visible } from "../state/format.ts";
import { subjectOf } from "../state/notes.ts";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { draftNamed, useFromDraft } from "../ui/drafts.ts";
import { useAction, useLoad } from "../ui/hooks.ts";
import { Ago, Problem } from "../ui/parts.tsx";
import { Asked, isCut, readWhole } from "./asked.tsx";
import { Replies } from "./replies.tsx";
import { wordingOf } from "./wording.ts";

export interface Waiting {
  task: Task;
  request: InputRequest;
  asker?: string | undefined;
  /** Names the task, where the page does not. */
  origin?: ComponentChildren;
}

interface Props extends Waiting {
  isOpen: boolean;
  onAnswered(): void;
  /** It is no longer open, and holds nothing that the person has yet to see. */
  onSpent(): void;
}

export function RequestCard({ task, request, asker, origin, isOpen, onAnswered, onSpent }: Props): VNode {
  const { id: taskId = "" } = task;
  const { mayChange } = useCaller();
  const action = useAction();
  const headingId = useId();
  const whole = useLoad((signal) => readWhole(taskId, request, signal), "");
  const shown = (isCut(request) && whole.value) || request;
  // It may be megabytes long, and a busy task draws its page many times a second.
  const asked = useMemo(() => <Asked taskId={taskId} request={shown} />, [shown]);
  const name = `request ${taskId} ${request.id}`;
  const draft = draftNamed(name);
  const typed = useFromDraft(draft, () => draft.fields.text?.[0] ?? "");
  const isClosed = !isOpen && !action.busy;
  const isSpent = isClosed && !action.error && typed.trim() === "";
  useLayoutEffect(() => void (isSpent && onSpent()), [isSpent]);

  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const card = ref.current;
    return () => void (card && rewind(card));
  }, []);

  function forget(then: () => void): void {
    draft.clear();
    then();
  }

  return (
    <article ref={ref} class={`request ${isClosed ? "closed" : ""}`} aria-labelledby={headingId}>
      <header id={headingId}>
        <h2>{wordingOf(request).title}</h2>
        <span class="muted">
          {asker && `${visible(asker)} · `}
          <Ago time={request.createTime} />
        </span>
        {origin}
      </header>
      {isClosed ? (
        <>
          <p class="prose">{visible(subjectOf(shown))}</p>
          <Problem error={action.error} />
          <p role="status">
            It is no longer open: it has been answered, or its task has ended.
            {typed && (action.error ? " What you typed:" : " What you typed was not sent:")}
          </p>
          {typed && <pre>{typed}</pre>}
          <div class="replies">
            <Button decides onClick={() => forget(onSpent)}>
              Dismiss
            </Button>
          </div>
        </>
      ) : (
        <>
          {asked}
          <Problem error={whole.error} />
          {whole.error !== undefined && <Button onClick={whole.reload}>Load the rest</Button>}
          {!mayChange && <p class="muted">This key can only read.</p>}
          {mayChange && (
            <Replies {...{ task, action, typed }} request={shown} draft={name} onAnswered={() => forget(onAnswered)} />
          )}
        </>
      )}
    </article>
  );
}

/** Leaves room for what sticks to the top of the box. */
const MARGIN_PX = 40;

/** Scrolls back to the start of a card that goes. Else the next would come into sight at its end, with its start unread. */
function rewind(card: HTMLElement): void {
  const box = card.closest(".requests, main");
  if (!box) return;
  const [{ top, bottom }, edge] = [card.getBoundingClientRect(), box.getBoundingClientRect().top + MARGIN_PX];
  if (top < edge && bottom > edge) box.scrollTop -= edge - top;
}
