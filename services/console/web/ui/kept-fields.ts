// Ties the fields of a form to its draft.
import type { Draft } from "./drafts.ts";

export type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const NOT_TYPED = ["file", "hidden", "submit", "button", "fieldset", "output"];

export const controlsOf = (form: HTMLFormElement): Control[] =>
  ([...form.elements] as Control[]).filter(({ name, type }) => name && !NOT_TYPED.includes(type));

const isTick = (control: Control): control is HTMLInputElement => ["checkbox", "radio"].includes(control.type);

function valuesOf(control: Control): string[] {
  if (control instanceof HTMLSelectElement) return [...control.selectedOptions].map(({ value }) => value);
  return isTick(control) && !control.checked ? [] : [control.value];
}

function isAsItBegan(control: Control): boolean {
  // Which option comes first can change as they load, so any choice but the empty first one counts.
  if (control instanceof HTMLSelectElement) {
    return control.value === "" && control.selectedIndex === 0 && !control.querySelector("[selected]");
  }
  return isTick(control) ? control.checked === control.defaultChecked : control.value === control.defaultValue;
}

export function unfold(control: Element): void {
  const section = control.parentElement?.closest("details");
  if (!section) return;
  section.open = true;
  unfold(section);
}

export interface KeptFields {
  /** Gives each field that is new to the form what the draft has for it. */
  restore(): void;
  /** Lets state that follows these fields know that they have changed. */
  tell(names: string[]): void;
  stop(): void;
}

export function keepFields(form: HTMLFormElement, draft: Draft): KeptFields {
  const seen = new WeakSet<Control>();
  /** A choice whose option has not loaded stands in for it, or the form would send another. */
  const standIns = new Map<HTMLSelectElement, HTMLOptionElement[]>();
  let isTelling = false;
  const named = (name: string): Control[] => controlsOf(form).filter((control) => control.name === name);

  function record({ target }: Event): void {
    const control = controlsOf(form).find((control) => control === target);
    if (!control || isTelling) return;
    const fellows = named(control.name);
    // Ticks that are not shown now, because they are filtered out or still load, stay as they were.
    const isShown = (value: string): boolean => fellows.some((fellow) => fellow.value === value);
    const unseen = control.type === "checkbox" ? draft.fields[control.name]?.filter((value) => !isShown(value)) : [];
    const values = [...fellows.flatMap(valuesOf), ...(unseen ?? [])];
    const isEdited = unseen?.length || !fellows.every(isAsItBegan);
    draft.setField(control.name, isEdited ? values : undefined, control.type === "password");
  }

  function tell(control: Control): void {
    isTelling = true;
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
    isTelling = false;
  }

  function choose(select: HTMLSelectElement, kept: string[]): void {
    const earlier = standIns.get(select) ?? [];
    const offered = [...select.options].filter((option) => !earlier.includes(option)).map(({ value }) => value);
    const missing = kept.filter((value) => !offered.includes(value));
    const needed = missing.map((value) => earlier.find((one) => one.value === value) ?? new Option(value, value));
    for (const option of earlier) if (!needed.includes(option)) option.remove();
    select.append(...needed.filter((option) => option.parentNode !== select));
    standIns.set(select, needed);
    for (const option of select.options) option.selected = kept.includes(option.value);
  }

  function restore(): void {
    for (const control of controlsOf(form)) {
      const kept = draft.fields[control.name];
      const waits = control instanceof HTMLSelectElement && standIns.get(control)?.length;
      if (seen.has(control) && !waits) continue;
      seen.add(control);
      if (!kept && !waits) continue;
      const before = valuesOf(control).join();
      if (control instanceof HTMLSelectElement) choose(control, kept ?? []);
      else if (isTick(control)) control.checked = kept?.includes(control.value) ?? false;
      else control.value = kept?.[named(control.name).indexOf(control)] ?? control.value;
      if (valuesOf(control).join() !== before) tell(control);
    }
  }

  const stop = new AbortController();
  const observer = new MutationObserver(restore);
  observer.observe(form, { childList: true, subtree: true });
  for (const type of ["input", "change"]) form.addEventListener(type, record, { capture: true, signal: stop.signal });
  return {
    restore,
    tell: (names) => names.flatMap(named).forEach(tell),
    stop() {
      observer.disconnect();
      stop.abort();
    },
  };
}
