import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { newRequestId } from "../api/http.ts";
import type { Action } from "./hooks.ts";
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

interface FormProps extends Parent {
  action: Action;
  /** The name under which what is typed is kept, until it has been sent. */
  draft?: string;
  /** `requestId` stays the same until the same values have been sent with success. */
  onSubmit(values: Values, requestId: string): Promise<unknown>;
  class?: string;
}

export function Form({ action, onSubmit, class: className, children }: FormProps): VNode {
  function submit(event: Event & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const form = event.currentTarget;
    const data = new FormData(form);
    const values: Values = (name) => String(data.get(name) ?? "").trim();
    void action.run(async () => onSubmit((name) => values(name).toWellFormed(), newRequestId()));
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
