import type { InputHTMLAttributes, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

type Props = Pick<InputHTMLAttributes<HTMLInputElement>, "placeholder" | "aria-label" | "min" | "max"> & {
  type: "search" | "date";
  value: string | undefined;
  hrefFor(value: string): string;
};

/** A field whose value lives in the address. Typing adds no steps to Back, and half a date is left alone. */
export function AddressInput({ value = "", hrefFor, type, ...props }: Props): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current && input.current.value !== value) input.current.value = value;
  }, [value]);
  function follow({ currentTarget: field }: { currentTarget: HTMLInputElement }): void {
    if (field.validity.valid) location.replace(hrefFor(field.value));
  }
  const kind = type === "date" ? { type, required: true } : { type };
  return <input ref={input} {...props} {...kind} autocomplete="off" onInput={follow} />;
}
