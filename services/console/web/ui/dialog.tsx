import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./button.tsx";
import { Form } from "./form.tsx";
import { useAction } from "./hooks.ts";

type Parent = { children?: ComponentChildren };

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
    // Else the browser picks Close, and a space that was meant for a field closes the dialog.
    ref.current?.querySelector<HTMLElement>("form :is(input, textarea, select, footer button)")?.focus();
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
  /** `requestId` stays the same if it is pressed again after a failure. */
  act(requestId: string): Promise<unknown>;
  onClose(): void;
}

/** The focus begins on the way out, so a stray Enter does no harm. */
export function Confirm({ title, verb, act, onClose, children }: ConfirmProps): VNode {
  const action = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <Form action={action} class="stack" onSubmit={(_, requestId) => act(requestId)} onDone={onClose}>
        <div>{children}</div>
        <footer>
          <Button onClick={onClose}>Keep it</Button>
          <Button kind="danger">{verb}</Button>
        </footer>
      </Form>
    </Dialog>
  );
}
