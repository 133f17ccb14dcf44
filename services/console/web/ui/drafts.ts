// What a person has entered and the gateway has not acknowledged. It outlives its form, and ends with the session.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { newRequestId } from "../api/http.ts";
import { onSessionChange } from "../api/session.ts";
import { checksum } from "../state/checksum.ts";
import type { Notice } from "./announce.ts";

/** Only the fields that the person changed, by name. */
export type Fields = Record<string, string[]>;

type Unstored = "files" | "secrets";

/** What a reload leaves. */
interface Stored {
  id: string;
  fields: Fields;
  /** What it did not keep, by the name of the part or field. */
  lost: [string, Unstored][];
}

const describeFile = (_: string, value: unknown): unknown =>
  value instanceof File ? { file: [value.name, value.size, value.lastModified] } : value;

/** What a file picker has begun to read is a promise. */
const holdsFile = (value: unknown): boolean =>
  value instanceof File ||
  value instanceof Promise ||
  (typeof value === "object" && value !== null && Object.values(value).some(holdsFile));

export class Draft extends EventTarget {
  fields: Fields = {};
  /** State that is no plain field. */
  readonly parts = new Map<string, unknown>();
  /** What a reload took, until it is entered again. */
  lost = new Map<string, Unstored>();
  /** The send that is under way, or the last one if it was refused. */
  attempt: { outcome: Promise<unknown>; isOver: boolean } | undefined;
  /** The refusal, as the shell shows it while no form does. */
  notice: Notice | undefined;
  /** The form that shows it now. */
  shownBy: { form: HTMLFormElement | null; finish(result: unknown, changed: string[]): void } | undefined;
  #id = newRequestId();
  #item: string | undefined;
  readonly #passwords = new Set<string>();

  /** Without `item`, it lasts no longer than its form. */
  constructor(item?: string) {
    super();
    this.#item = item;
    const stored: Stored | null = JSON.parse((item && sessionStorage.getItem(item)) ?? "null");
    if (!stored) return;
    [this.#id, this.fields, this.lost] = [stored.id, stored.fields, new Map(stored.lost)];
  }

  /** The same for the same content, until that has been acknowledged. */
  get requestId(): string {
    return `${this.#id}-${checksum(JSON.stringify([Object.entries(this.fields).sort(), [...this.parts]], describeFile))}`;
  }

  get isEmpty(): boolean {
    return Object.keys(this.fields).length + this.parts.size + this.lost.size === 0;
  }

  /** Without `values`, the field is as it began. */
  setField(name: string, values: string[] | undefined, isPassword = false): void {
    if (isPassword) this.#passwords.add(name);
    const { [name]: _, ...others } = this.fields;
    this.fields = values ? { ...others, [name]: values } : others;
    this.lost.delete(name);
    this.#changed();
  }

  setPart(name: string, value: unknown): void {
    this.parts.set(name, value);
    this.lost.delete(name);
    this.#changed();
  }

  /** What is sent next is another request, even if it says the same. */
  renew(): void {
    this.#id = newRequestId();
    this.attempt = undefined;
    this.#changed();
  }

  clear(): void {
    this.fields = {};
    this.parts.clear();
    this.lost.clear();
    this.renew();
  }

  /** From now on it stores nothing. */
  abandon(): void {
    this.#item = undefined;
  }

  #changed(): void {
    this.#store();
    this.dispatchEvent(new Event("change"));
  }

  #store(): void {
    if (!this.#item) return;
    const fields = Object.entries(this.fields).filter(([name]) => !this.#passwords.has(name));
    const lost = new Map(this.lost);
    for (const [name, value] of this.parts) if (holdsFile(value)) lost.set(name, "files");
    for (const name of this.#passwords) if (this.fields[name]) lost.set(name, "secrets");
    const stored: Stored = { id: this.#id, fields: Object.fromEntries(fields), lost: [...lost] };
    sessionStorage.removeItem(this.#item);
    try {
      if (fields.length + lost.size > 0) sessionStorage.setItem(this.#item, JSON.stringify(stored));
    } catch {
      // Too long for the browser's storage. It lasts until a reload, and no older version comes back in its place.
    }
  }
}

const drafts = new Map<string, Draft>();

export function draftNamed(name: string): Draft {
  const draft = drafts.get(name) ?? new Draft(`cuebus.draft.${name}`);
  drafts.set(name, draft);
  return draft;
}

/** Draws the component again whenever what `read` gives has changed. */
export function useFromDraft<T>(draft: Draft, read: () => T): T {
  const [, redraw] = useState({});
  const value = read();
  useLayoutEffect(() => {
    const update = (): void => void (Object.is(read(), value) || redraw({}));
    update();
    draft.addEventListener("change", update);
    return () => draft.removeEventListener("change", update);
  });
  return value;
}

/**
 * `useState` for what is no plain field, such as files and rows. A reload loses it. Under the name "FORM#PART" it is
 * part of the draft of `<Form draft="FORM">`: it counts towards the request id, and is cleared with the fields.
 */
export function useDraft<T>(name: string, initial: T): [T, (value: T) => void] {
  const [, form = name, part = ""] = /^(.*)#([^#]*)$/s.exec(name) ?? [];
  const draft = useMemo(() => draftNamed(form), [form]);
  const value = useFromDraft(draft, () => draft.parts.get(part));
  return [draft.parts.has(part) ? (value as T) : initial, (next) => draft.setPart(part, next)];
}

onSessionChange(() => {
  for (const draft of drafts.values()) draft.abandon();
  drafts.clear();
});
