import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type Content, readContent } from "../api/http.ts";
import { byteSize, headOf } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { useAction } from "../ui/hooks.ts";
import { download, MAX_SHOWN_BYTES, save } from "../ui/long-text.tsx";
import { Problem } from "../ui/parts.tsx";
import { Code, NumberedCode } from "./code.tsx";
import { CopyButton } from "./copy.tsx";
import { Markdown } from "./markdown.tsx";
import { decode } from "./read-file.ts";
import { Table } from "./table.tsx";
import { endingOf, formatOf, indentJson } from "./text.ts";

const MAX_COPIED_BYTES = 20_000_000;

export interface Stored {
  taskId: string;
  content: Content;
  /** False if the reader's text is only the start. */
  isWhole: boolean;
}

interface Props {
  text: string;
  /** A file's name or path. Its ending says how the text is shown, and a download takes its last part. */
  name: string;
  /** What stands before the buttons. */
  title?: ComponentChildren;
  /** Where the text is kept. Its links and pictures lead to that task's files. */
  stored?: Stored;
  /** It fills its place and scrolls within, rather than being as tall as its text. */
  fills?: boolean;
  /** In place of what the name calls for. */
  children?: VNode;
}

/** Any text, as its kind is best read, with Copy, Download and Source. */
export function Reader({ text, name, title, stored, fills, children }: Props): VNode {
  const [showsSource, setShowsSource] = useState(false);
  const format = formatOf(name);
  const head = useMemo(() => headOf(text, MAX_SHOWN_BYTES), [text]);
  const indented = useMemo(() => (format === "json" ? indentJson(head) : head), [head, format]);
  const isWhole = stored?.isWhole ?? true;
  const Lines = fills ? NumberedCode : Code;
  const lines = (shown: string): VNode => <Lines text={shown} language={endingOf(name)} label="Content" />;

  function render(): VNode | undefined {
    if (children) return children;
    if (format === "table") return <Table text={text} isWhole={isWhole} />;
    if (format === "json") return lines(indented);
    if (format !== "markdown") return undefined;
    const isMessage = stored && !("file" in stored.content);
    const markdown = <Markdown text={head} taskId={stored?.taskId} base={isMessage ? undefined : name} />;
    if (!fills) return markdown;
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
      <section class="document" aria-label="Content" tabIndex={0}>
        {markdown}
      </section>
    );
  }

  async function readAll(): Promise<string> {
    if (!stored || isWhole) return text;
    const all = await readContent(stored.taskId, stored.content, { maxBytes: MAX_COPIED_BYTES });
    if (!all.isWhole) throw new Error(`Over ${byteSize(MAX_COPIED_BYTES)} is too much to copy. Download it.`);
    return decode(all.blob);
  }

  const rendered = render();
  const shown = (!showsSource && rendered) || undefined;
  const isCut = (!isWhole || head.length < text.length) && !(shown && (children || format === "table"));
  return (
    <div class={`reader ${fills ? "fills" : ""}`}>
      <ReaderBar title={title} name={name} from={stored ?? text}>
        {rendered && (
          <button
            type="button"
            class="button quiet"
            aria-pressed={showsSource}
            onClick={() => setShowsSource(!showsSource)}
          >
            Source
          </button>
        )}
        <CopyButton text={readAll} />
      </ReaderBar>
      {shown ?? <div class="source">{lines(head)}</div>}
      {isCut && <p class="notice warn">This is only the start. The download has all of it.</p>}
    </div>
  );
}

/** What is stored is fetched afresh, so that the download has its very bytes. */
export function ReaderBar(
  props: Pick<Props, "title" | "name"> & { from: string | Omit<Stored, "isWhole">; children?: ComponentChildren },
): VNode {
  const { title, name, from, children } = props;
  const action = useAction();
  const fileName = name.replace(/^.*\//s, "");
  const saveIt = async (): Promise<void> =>
    typeof from === "string"
      ? save(new Blob([from], { type: "application/octet-stream" }), fileName)
      : download(from.taskId, from.content, fileName);
  return (
    <>
      <div class="reader-bar">
        <div>{title}</div>
        <span>
          {children}
          <Button kind="quiet" onClick={() => action.run(saveIt)}>
            {action.busy ? "Downloading…" : "Download"}
          </Button>
        </span>
      </div>
      <Problem error={action.error} />
    </>
  );
}
