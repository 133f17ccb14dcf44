import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isRepeated, useSight } from "./sight.ts";

interface ButtonProps {
  children?: ComponentChildren;
  /** Without it, the button submits its form. */
  onClick?: () => void;
  kind?: "primary" | "danger" | "quiet" | "link";
  /**
   * It does nothing until it has stood in its place long enough to be seen. The kind "danger" implies it. Where what it
   * decides can change beneath it, give a text that changes too.
   */
  decides?: boolean | string;
  disabled?: boolean;
  label?: string;
}

export function Button({ onClick, kind, decides = kind === "danger", disabled, label, children }: ButtonProps): VNode {
  const ref = useRef<HTMLButtonElement>(null);
  const sight = useSight(ref, !disabled && decides);
  const guardsForm = Boolean(decides) && !onClick;

  function press(event: MouseEvent): void {
    const isStray = (decides || kind === "primary") && isRepeated(event);
    if (isStray || (decides && !sight.wasSeen(event))) event.preventDefault();
    else onClick?.();
  }

  // Ctrl+Enter submits a form with no click on its button.
  useLayoutEffect(() => {
    function guard(event: SubmitEvent): void {
      if (event.submitter || sight.wasSeen()) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    const stop = new AbortController();
    if (guardsForm) ref.current?.form?.addEventListener("submit", guard, { capture: true, signal: stop.signal });
    return () => stop.abort();
  }, [guardsForm]);

  // Unlike `disabled`, `aria-disabled` leaves it the focus.
  const state = decides ? { "aria-disabled": disabled || !sight.isStill } : { disabled };
  const props = { ...state, ref, class: `button ${kind ?? ""}`, onClick: press, "aria-label": label, title: label };
  return (
    <button type={onClick ? "button" : "submit"} {...props}>
      {children}
    </button>
  );
}
