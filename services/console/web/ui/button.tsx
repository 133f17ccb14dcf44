import type { ComponentChildren, VNode } from "preact";

interface ButtonProps {
  children?: ComponentChildren;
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
