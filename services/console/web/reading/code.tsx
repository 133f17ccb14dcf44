import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { MAX_RUN_CHARS } from "../state/pieces.ts";
import { inRuns } from "../ui/long-text.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import type { Span } from "./parse/code.ts";
import { linesOf, readable } from "./text.ts";
import { useParsed } from "./use-parsed.ts";

/** Past this, only the lines in view are put on the page. */
const MAX_LINES_AT_ONCE = 2_000;
const MAX_CHARS_AT_ONCE = 100_000;

interface Props {
  text: string;
  /** A name, or a file's ending. */
  language: string;
  label: string;
}

/** The lines are there at once, and their colours follow. */
function useLines(text: string, language: string): { lines: string[]; draw(index: number): ComponentChildren } {
  const lines = useMemo(() => linesOf(text), [text]);
  const joined = useMemo(() => lines.join("\n"), [lines]);
  const { value, isStale } = useParsed("code", /^(|text|txt|log)$/.test(language) ? undefined : [joined, language]);
  const spanOf = ([part, name]: Span): ComponentChildren =>
    name ? <span class={name}>{readable(part)}</span> : readable(part);
  function draw(index: number): ComponentChildren {
    const line = lines[index] ?? "";
    const spans = isStale || line.length > MAX_RUN_CHARS ? undefined : value?.[index];
    return spans?.map(spanOf) ?? inRuns(readable(line));
  }
  return { lines, draw };
}

/** A box that scrolls by itself, also by keyboard, so that what is wide in it does not widen the page. */
export function ScrollBox({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y: it scrolls by keyboard, and is no group of fields
    <div class="scroll-box" role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}

/** As tall as its lines, unless they are very many. */
export function Code(props: Props): VNode {
  const isLong = useMemo(
    () => props.text.length > MAX_CHARS_AT_ONCE || linesOf(props.text).length > MAX_LINES_AT_ONCE,
    [props.text],
  );
  return (
    <div class={`code ${isLong ? "long" : ""}`}>{isLong ? <NumberedCode {...props} /> : <WholeCode {...props} />}</div>
  );
}

function WholeCode({ text, language, label }: Props): VNode {
  const { lines, draw } = useLines(text, language);
  let run = 0;
  const drawn = lines.flatMap((line, index) => {
    run += line.length + 1;
    const startsRun = index > 0 && run > MAX_RUN_CHARS;
    if (startsRun) run = line.length;
    return [index > 0 && "\n", startsRun && <span key={index} class="run-end" />, draw(index)].flat();
  });
  return (
    <ScrollBox label={label}>
      <pre>
        <code>{drawn}</code>
      </pre>
    </ScrollBox>
  );
}

/** Fills its place. */
export function NumberedCode({ text, language, label }: Props): VNode {
  const { lines, draw } = useLines(text, language);
  const row = (index: number): VNode => (
    <pre class="line numbered" data-line={index + 1}>
      {draw(index)}
    </pre>
  );
  return <VirtualList label={label} count={lines.length} estimatePx={19} row={row} />;
}
