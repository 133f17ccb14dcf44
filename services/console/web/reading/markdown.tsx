import { type ComponentChildren, h, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Code, ScrollBox } from "./code.tsx";
import { CopyButton } from "./copy.tsx";
import { drawLink, drawPicture, type Setting } from "./links.tsx";
import { type Node, wordsIn } from "./parse/tree.ts";
import { readable } from "./text.ts";
import { useParsed } from "./use-parsed.ts";

interface Props {
  text: string;
  /** Whose files relative links and pictures lead to. Without it they are text. */
  taskId?: string;
  /** The path of the file that holds the text. Without one it is a message, whose line breaks are kept. */
  base?: string;
}

/** Anyone's Markdown. Its HTML is text, it loads nothing but the task's files, and it sets no id. */
export function Markdown({ text, taskId, base }: Props): VNode {
  const { value: tree, problem } = useParsed("markdown", [text, base === undefined]);
  const drawn = useMemo(() => {
    const setting = tree && { taskId, base, anchors: tree.anchors, pictures: 0 };
    return setting && <div class="markdown">{tree.nodes.map((node) => draw(node, setting, false))}</div>;
  }, [tree, taskId, base]);
  if (problem) return <AsWritten text={text} problem={problem} />;
  if (!drawn) return <Rendering />;
  return (
    <>
      {drawn}
      {tree?.isCut && <p class="notice warn">This is too long to render whole. Its source has the rest.</p>}
    </>
  );
}

export const Rendering = (): VNode => (
  <p class="muted loading" aria-busy="true">
    Loading…
  </p>
);

export function AsWritten({ text, problem }: { text: string; problem: string }): VNode {
  return (
    <div class="stack as-written">
      <p class="notice warn">This is shown as it was written. {problem}</p>
      <Code text={text} language="" label="Text" />
    </div>
  );
}

function draw(node: Node, setting: Setting, isInLink: boolean): ComponentChildren {
  if (typeof node === "string") return readable(node);
  if (node.kind === "picture")
    return drawPicture({ address: node.address, words: wordsIn(node.children), isInLink }, setting);
  const children = node.children.map((child) => draw(child, setting, isInLink || node.kind === "link"));
  const place = "anchor" in node && { "data-anchor": node.anchor, tabIndex: -1 };
  switch (node.kind) {
    case "link":
      return isInLink
        ? children
        : drawLink({ address: node.address, words: wordsIn(node.children) }, children, setting);
    case "heading":
      // The page has its own first heading.
      return h(`h${Math.min(node.level + 1, 6)}`, { dir: node.dir, ...place }, children);
    case "tick":
      return <input type="checkbox" checked={node.isDone} disabled aria-label={node.isDone ? "Done" : "Not done"} />;
    case "block":
      return (
        <div class="code-block" dir="ltr">
          <div>
            <small>{node.language}</small>
            <CopyButton text={node.text} label="Copy code" />
          </div>
          <Code text={node.text} language={node.isHighlighted ? node.language : ""} label="Code" />
        </div>
      );
    case "table":
      return (
        <ScrollBox label="Table">
          <table class="cells" dir={node.dir}>
            {children}
          </table>
        </ScrollBox>
      );
    default:
      return h(node.kind, { class: node.class, start: node.start, dir: node.dir, ...place }, children);
  }
}
