import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { hrefOf, parseRoute } from "../state/route.ts";

interface Props {
  label: string;
  /** The part of the address's query that it is. */
  name: string;
  value: string;
  maxLength?: number;
}

/** A box whose text lives in the address, and makes no Back step. */
export function AddressFilter({ label, name, value, maxLength }: Props): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    // The address itself, since `value` may be a key behind it.
    const text = parseRoute(location.hash).query[name] ?? "";
    if (input.current && input.current.value !== text) input.current.value = text;
  }, [value]);

  function follow({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    const { path, query } = parseRoute(location.hash);
    location.replace(hrefOf(path, { ...query, [name]: currentTarget.value }));
  }
  return <input ref={input} aria-label={label} placeholder={label} maxLength={maxLength} onInput={follow} />;
}
