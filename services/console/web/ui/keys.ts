import { useEffect, useRef } from "preact/hooks";

/** A single key that works anywhere but in a field or a dialog. */
export function useShortcut(key: string, act: () => void): void {
  const latest = useRef(act);
  latest.current = act;
  useEffect(() => {
    function listen(event: KeyboardEvent): void {
      if (event.key !== key || event.ctrlKey || event.metaKey || event.altKey) return;
      if (document.querySelector("dialog[open], :is(input, textarea, select):focus")) return;
      event.preventDefault();
      latest.current();
    }
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [key]);
}

/** Up and Down move among the links of a list, which can then be one stop for Tab. */
export function moveAmongLinks(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  const links = [...event.currentTarget.querySelectorAll("a")];
  links[links.indexOf(event.target as HTMLAnchorElement) + by]?.focus();
}

export function submitOnModEnter(event: KeyboardEvent & { currentTarget: HTMLFormElement }): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  // A dialog's form may stand inside another.
  event.stopPropagation();
  if (!event.repeat) event.currentTarget.requestSubmit();
}
