import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Content, readContent } from "../api/http.ts";
import { headOf, visible } from "../state/format.ts";
import { piecesOf } from "../state/pieces.ts";
import { Button } from "./button.tsx";
import { useAction } from "./hooks.ts";
import { Problem } from "./parts.tsx";

/** More than this makes a browser stall, so the rest is a download. */
export const MAX_SHOWN_BYTES = 500_000;

/** A text of any length, in runs that are quick to lay out. */
export const inRuns = (text: string): ComponentChildren =>
  piecesOf(text).flatMap((piece, at) => (at > 0 ? [<span key={at} class="run-end" />, piece] : piece));

interface Props {
  text: string;
  lines: number;
  class?: string;
  /** Where the whole is, if `text` is only its start. */
  whole?: { taskId: string; content: Content };
}

/** What a model, a tool or a person wrote. It is only ever a text node. */
export function LongText({ text, lines, class: className = "output", whole }: Props): VNode {
  const [isOpen, setOpen] = useState(false);
  const [fetched, setFetched] = useState<{ text: string; isWhole: boolean }>();
  const action = useAction();
  const all = (fetched?.text ?? text).trimEnd();
  const head = headOf(all, lines * 200, lines);
  // Output is not wrapped until it is opened. It scrolls sideways, also by keyboard.
  const hidesSome = whole || head.length < all.length || (className === "output" && /.{100}/.test(head));
  const isCut = isOpen && whole && fetched?.isWhole === false;

  // Folding a long text away would leave the reader far below it.
  const ref = useRef<HTMLDivElement>(null);
  const wasOpen = useRef(false);
  useLayoutEffect(() => {
    if (wasOpen.current) ref.current?.scrollIntoView({ block: "nearest" });
    wasOpen.current = isOpen;
  }, [isOpen]);

  async function toggle(): Promise<void> {
    if (whole && !fetched) {
      const { blob, isWhole } = await readContent(whole.taskId, whole.content, { maxBytes: MAX_SHOWN_BYTES });
      setFetched({ text: await blob.text(), isWhole });
    }
    setOpen(!isOpen);
  }

  return (
    <div ref={ref} class="long-text">
      <pre class={`${className} ${isOpen ? "open" : ""}`} tabIndex={className === "output" && !isOpen ? 0 : undefined}>
        {inRuns(visible(isOpen ? all : head))}
      </pre>
      {hidesSome && (
        <Button kind="link" onClick={() => action.run(toggle)}>
          {isOpen ? "Show less" : "Show all"}
        </Button>
      )}
      {isCut && (
        <Button kind="link" onClick={() => action.run(() => download(whole.taskId, whole.content, "output.txt"))}>
          This is only the first 500 kB. Download all of it
        </Button>
      )}
      <Problem error={action.error} />
    </div>
  );
}

export async function download(taskId: string, content: Content, name: string): Promise<void> {
  save((await readContent(taskId, content)).blob, name);
}

export function save(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
