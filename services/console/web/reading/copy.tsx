import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../ui/button.tsx";
import { useAction } from "../ui/hooks.ts";
import { Problem } from "../ui/parts.tsx";

const SAYS_COPIED_MS = 2_000;

/** A page that came by plain HTTP from another machine has no `navigator.clipboard`, but may still answer a copy. */
async function copy(text: string): Promise<void> {
  if (
    await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    )
  )
    return;
  function fill(event: ClipboardEvent): void {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  }
  addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", fill);
  if (!isCopied) throw new Error("The browser did not let the page copy it. Select the text, and copy that.");
}

/** `label` tells it from others near it. */
export function CopyButton({ text, label }: { text: string | (() => Promise<string>); label?: string }): VNode {
  const action = useAction();
  const [copies, setCopies] = useState(0);
  useEffect(() => {
    const timer = copies && setTimeout(() => setCopies(0), SAYS_COPIED_MS);
    return () => clearTimeout(timer);
  }, [copies]);
  async function press(): Promise<void> {
    await copy(typeof text === "string" ? text : await text());
    setCopies(copies + 1);
  }
  return (
    <span class="copy">
      <small aria-live="polite">{copies > 0 && "Copied"}</small>
      <Button kind="quiet" label={label} onClick={() => action.run(press)}>
        Copy
      </Button>
      <Problem error={action.error} />
    </span>
  );
}
