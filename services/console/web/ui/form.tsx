import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { FieldError, messageOf } from "../api/errors.ts";
import { inSession } from "../api/session.ts";
import { announce, dismiss } from "./announce.ts";
import { Button } from "./button.tsx";
import { Draft, draftNamed, useFromDraft } from "./drafts.ts";
import type { Action } from "./hooks.ts";
import { type Control, controlsOf, type KeptFields, keepFields, unfold } from "./kept-fields.ts";
import { submitOnModEnter } from "./keys.ts";
import { Problem } from "./parts.tsx";

type Parent = { children?: ComponentChildren };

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

interface FormProps<Result> extends Parent {
  action: Action;
  /** The name under which what is typed is kept, until it has been sent. */
  draft?: string;
  /** `requestId` stays the same until the same values have been sent with success. */
  onSubmit(values: Values, requestId: string): Promise<Result>;
  /** After success, if this draft is on show and nothing was typed meanwhile. The place to close a dialog or to go on. */
  onDone?(result: Result): void;
  /** After success otherwise. By default, a dialog that was closed meanwhile is announced as done. */
  onDoneUnseen?(result: Result): void;
  class?: string;
}

const Around = createContext({ draft: new Draft(), discard: () => {} });

/** What the person has entered into these fields of the form around, whether or not they are drawn. */
export function useEntered(...names: string[]): string {
  const { draft } = useContext(Around);
  return useFromDraft(draft, () => names.flatMap((name) => draft.fields[name] ?? []).join(""));
}

/** Takes the form around back to how it began. It shows once there is something to lose. */
export function Discard({ children = "Clear" }: Parent): VNode | null {
  const { draft, discard } = useContext(Around);
  if (useFromDraft(draft, () => draft.isEmpty)) return null;
  return <Button onClick={discard}>{children}</Button>;
}

export const Form = <Result,>(props: FormProps<Result>): VNode => <DraftForm key={props.draft} {...props} />;

function DraftForm<Result>(props: FormProps<Result>): VNode {
  const { action, draft: name, onSubmit, onDoneUnseen } = props;
  const ref = useRef<HTMLFormElement>(null);
  const draft = useMemo(() => (name === undefined ? new Draft() : draftNamed(name)), []);
  const own = useRef({ props, left: Promise.withResolvers<void>(), isLeft: false, toTell: [] as string[] }).current;
  const kept = useRef<KeptFields>(null);
  const lost = useFromDraft(draft, () => [...new Set(draft.lost.values())].join(" and "));
  own.props = props;

  function reset(names: string[]): void {
    ref.current?.reset();
    own.toTell = names;
  }

  function discard(): void {
    const names = Object.keys(draft.fields);
    draft.clear();
    reset([]);
    kept.current?.tell(names);
    void watch(Promise.resolve());
    if (ref.current) controlsOf(ref.current)[0]?.focus();
  }

  useLayoutEffect(() => {
    kept.current = ref.current && keepFields(ref.current, draft);
    const shown: Draft["shownBy"] = {
      form: ref.current,
      finish(result, changed) {
        if (name !== undefined) reset(changed);
        own.props.onDone?.(result as Result);
      },
    };
    draft.shownBy = shown;
    return () => {
      kept.current?.stop();
      if (draft.shownBy === shown) draft.shownBy = undefined;
      // A refusal that this form has shown is not shown again.
      if (draft.attempt?.isOver) draft.attempt = undefined;
      own.left.resolve();
      // A form that its own success takes away has not been left.
      setTimeout(() => Object.assign(own, { isLeft: true }));
    };
  }, []);

  useLayoutEffect(() => {
    kept.current?.restore();
    // By now a field that shows the page's state has it again, and is not taken for empty.
    if (!action.busy) kept.current?.tell(own.toTell.splice(0));
  });

  /** Once this form has gone, the outcome is for the next one to show, or for the shell. */
  const watch = (outcome: Promise<unknown>): Promise<void> =>
    action.run(() =>
      Promise.race([outcome, own.left.promise]).catch((error) => {
        if (ref.current) showCause(ref.current, error, Object.keys(draft.fields));
        throw error;
      }),
    );
  useEffect(() => {
    if (draft.notice) dismiss(draft.notice);
    if (draft.attempt) void watch(draft.attempt.outcome);
  }, []);

  useLayoutEffect(() => {
    if (action.error) ref.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [action.error]);

  async function send(form: HTMLFormElement, data: FormData): Promise<void> {
    const { requestId, fields } = draft;
    const title = form.closest("dialog")?.querySelector("h2")?.textContent;
    const values: Values = (name) =>
      String(data.get(name) ?? "")
        .trim()
        .toWellFormed();
    const result = await inSession((async () => onSubmit(values, requestId))()).catch((error) => {
      if (!draft.shownBy)
        draft.notice = announce(`${title ? `“${title}” failed` : "That failed"}. ${messageOf(error)}`, "bad");
      throw error;
    });
    const isAsSent = draft.requestId === requestId;
    if (isAsSent) draft.clear();
    else {
      draft.renew();
      dropSentText(draft, form, data);
    }
    if (isAsSent && draft.shownBy) draft.shownBy.finish(result, Object.keys(fields));
    else if (onDoneUnseen) onDoneUnseen(result);
    else if (title && (own.isLeft || !isAsSent)) announce(`“${title}”: done.`);
  }

  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const form = event.currentTarget;
    if (event.target !== form || action.busy || draft.attempt?.isOver === false) return;
    const fault = findFault(form);
    if (fault) return void action.run(() => Promise.reject(fault));
    const attempt = { isOver: false, outcome: send(form, new FormData(form, event.submitter)) };
    draft.attempt = attempt;
    attempt.outcome.catch(() => Object.assign(attempt, { isOver: true }));
    void watch(attempt.outcome);
  }

  return (
    <Around.Provider value={useMemo(() => ({ draft, discard }), [])}>
      <form
        ref={ref}
        class={props.class}
        noValidate
        onSubmit={submit}
        onKeyDown={submitOnModEnter}
        aria-busy={action.busy}
      >
        {lost && <p class="notice warn">Your {lost} did not last the reload. Add them again.</p>}
        {props.children}
        <Problem error={action.error} />
      </form>
    </Around.Provider>
  );
}

function pointAt(control: Control): void {
  unfold(control);
  control.focus({ preventScroll: true });
  control.scrollIntoView({ block: "center" });
}

/** The browser's own check, which says nothing of a field that is folded away. */
function findFault(form: HTMLFormElement): Error | undefined {
  const isBlank = ({ required, value }: Control): boolean => required && value.trim() === "";
  const control = ([...form.elements] as Control[]).find(
    (one) => one.willValidate && (!one.validity.valid || isBlank(one)),
  );
  if (!control) return undefined;
  pointAt(control);
  const label =
    control.ariaLabel ?? (control.labels?.[0]?.querySelector("span")?.firstChild ?? control.labels?.[0])?.textContent;
  const why = (control.validity.patternMismatch && control.title) || control.validationMessage || "It is empty.";
  return new Error(label ? `${label.trim()}: ${why}` : why);
}

/** Any value that was entered may be the cause of a refusal, so none stays folded away. */
function showCause(form: HTMLFormElement, error: unknown, entered: string[]): void {
  const controls = controlsOf(form);
  const cause = error instanceof FieldError && controls.find(({ name }) => name === error.field);
  if (cause) pointAt(cause);
  else controls.filter(({ name, value }) => value && entered.includes(name)).forEach(unfold);
}

/** In a box for messages, what was typed on after the sent text is the next message. Any other form stays whole. */
function dropSentText(draft: Draft, sentFrom: HTMLFormElement, data: FormData): void {
  const [box, ...others] = controlsOf(sentFrom);
  if (!(box instanceof HTMLTextAreaElement) || box.defaultValue || others.length > 0) return;
  const [sent, [typed = ""] = []] = [String(data.get(box.name)), draft.fields[box.name]];
  if (!typed.startsWith(sent)) return;
  const rest = typed.slice(sent.length).trimStart();
  draft.setField(box.name, rest ? [rest] : undefined);
  // The person may have left the page since, and come back to another box.
  const shown = draft.shownBy?.form?.elements.namedItem(box.name);
  if (shown instanceof HTMLTextAreaElement) shown.setRangeText("", 0, typed.length - rest.length, "preserve");
}
