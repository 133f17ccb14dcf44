import { useState } from "preact/hooks";

const drafts = new Map<string, unknown>();

/** `useState` for what a person has entered. It outlives the component, and ends with the session. */
export function useDraft<T>(name: string, initial: T): [T, (value: T) => void] {
  const [, redraw] = useState({});
  function keep(value: T): void {
    drafts.set(name, value);
    redraw({});
  }
  return [drafts.has(name) ? (drafts.get(name) as T) : initial, keep];
}

addEventListener("sessionchange", () => drafts.clear());
