import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { mayPass, messageOf } from "../api/errors.ts";
import type { TaskState } from "../api/json.ts";
import { ago, visible, wordsOf } from "../state/format.ts";
import { type Action, type Loaded, useAction, useNow } from "./hooks.ts";
import { submitOnModEnter } from "./keys.ts";

type Parent = { children?: ComponentChildren };

const STATES: Partial<Record<TaskState, [label: string, tone: string]>> = {
  TASK_STATE_SUBMITTED: ["Queued", "plain"],
  TASK_STATE_WORKING: ["Working", "live"],
  TASK_STATE_INPUT_REQUIRED: ["Needs you", "warn"],
  TASK_STATE_COMPLETED: ["Completed", "good"],
  TASK_STATE_FAILED: ["Failed", "bad"],
  TASK_STATE_CANCELED: ["Canceled", "plain"],
  TASK_STATE_REJECTED: ["Rejected", "bad"],
};

interface BadgeProps {
  state: TaskState | undefined;
  reason?: string | undefined;
  bare?: boolean;
}

export function StateBadge({ state, reason, bare }: BadgeProps): VNode {
  const known = reason === "CALLING_TOOL" ? ["Calling a tool", "live"] : state && STATES[state];
  const [label, tone] = known ?? [wordsOf(state, "TASK_STATE_"), "plain"];
  if (bare) return <span class={`dot ${tone}`} role="img" aria-label={label} title={label} />;
  return (
    <span class={`badge ${tone}`}>
      <span class="dot" />
      {label}
    </span>
  );
}

export function Ago({ time }: { time: string | undefined }): VNode | null {
  const now = useNow(30_000);
  if (!time) return null;
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {ago(time, now)}
    </time>
  );
}

export function Empty({ title, children }: Parent & { title: string }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Problem({ error }: { error: unknown }): VNode | null {
  if (!error) return null;
  return (
    <p class={`notice ${mayPass(error) ? "warn" : "bad"}`} role="alert">
      {visible(messageOf(error))}
      {mayPass(error) && " Trying again…"}
    </p>
  );
}

/** What stands in for a value that has not come. */
export function Awaiting({ loaded, what }: { loaded: Loaded<unknown>; what: string }): VNode {
  if (!loaded.error) return <p class="empty loading">Loading {what}…</p>;
  return (
    <Empty title={`Could not load ${what}`}>
      <p role="alert">{visible(messageOf(loaded.error))}</p>
      {mayPass(loaded.error) ? <p>Trying again…</p> : <Button onClick={loaded.reload}>Try again</Button>}
    </Empty>
  );
}

interface ButtonProps extends Parent {
  /** Without it, the button submits its form. */
  onClick?: () => void;
  kind?: "primary" | "danger" | "quiet" | "link";
  disabled?: boolean;
  label?: string;
}

export function Button({ onClick, kind, disabled, label, children }: ButtonProps): VNode {
  function press(event: MouseEvent): void {
    // By a double click's second half, the next request may have slid under the pointer.
    if (kind === "primary" && event.detail > 1) event.preventDefault();
    else onClick?.();
  }
  const props = { class: `button ${kind ?? ""}`, onClick: press, disabled, "aria-label": label, title: label };
  return (
    <button type={onClick ? "button" : "submit"} {...props}>
      {children}
    </button>
  );
}

export function Field({ label, hint, children }: Parent & { label: string; hint?: string }): VNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
      {children}
    </label>
  );
}

/** A form's text fields by name, trimmed. A name that it lacks is empty. */
export type Values = (name: string) => string;

interface FormProps extends Parent {
  action: Action;
  onSubmit(values: Values, form: HTMLFormElement): Promise<unknown>;
  class?: string;
}

export function Form({ action, onSubmit, class: className, children }: FormProps): VNode {
  function submit(event: Event & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const form = event.currentTarget;
    const data = new FormData(form);
    const values: Values = (name) => String(data.get(name) ?? "").trim();
    void action.run(async () => onSubmit((name) => values(name).toWellFormed(), form));
  }
  const ref = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    if (action.error) ref.current?.lastElementChild?.scrollIntoView({ block: "center" });
  }, [action.error]);
  return (
    <form ref={ref} class={className} onSubmit={submit} onKeyDown={submitOnModEnter} aria-busy={action.busy}>
      {children}
      <Problem error={action.error} />
    </form>
  );
}

interface DialogProps extends Parent {
  title: string;
  onClose(): void;
  class?: string;
  tools?: ComponentChildren;
  onKeyDown?(event: KeyboardEvent): void;
}

/** The browser's own dialog, which holds the focus, closes on Escape and gives the focus back. */
export function Dialog({ title, onClose, class: className, tools, onKeyDown, children }: DialogProps): VNode {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    ref.current?.showModal();
    return () => void setTimeout(() => opener instanceof HTMLElement && opener.focus({ preventScroll: true }));
  }, []);
  return (
    <dialog ref={ref} class={className} aria-labelledby={id} onClose={onClose} onKeyDown={onKeyDown}>
      <header>
        <h2 id={id}>{title}</h2>
        {tools}
        <Button kind="quiet" label="Close" onClick={onClose}>
          ✕
        </Button>
      </header>
      {children}
    </dialog>
  );
}

interface ConfirmProps extends Parent {
  title: string;
  verb: string;
  act(): Promise<unknown>;
  onClose(): void;
}

export function Confirm({ title, verb, act, onClose, children }: ConfirmProps): VNode {
  const action = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <Form action={action} class="stack" onSubmit={() => act().then(onClose)}>
        <p>{children}</p>
        <footer>
          <Button onClick={onClose}>Keep it</Button>
          <Button kind="danger">{verb}</Button>
        </footer>
      </Form>
    </Dialog>
  );
}
