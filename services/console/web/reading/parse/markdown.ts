import { footnote } from "@mdit/plugin-footnote";
import MarkdownIt, { type Token } from "markdown-it";
import { type Element, type Node, PLAIN, type Tree, wordsIn } from "./tree.ts";

/** Far below the parser's own limit, past which it drops text without a word. */
const MAX_DEPTH = 40;
const MAX_ELEMENTS = 20_000;
/** An address counts as one more element for each so many characters, since a reference can repeat it for nothing. */
const CHARS_PER_ELEMENT = 500;
const MAX_HIGHLIGHTED_CHARS = 100_000;

const FRONT_MATTER = /^---[ \t]*\n([\w-]+:.*\n(?:.*\n){0,200}?)---[ \t]*(?:\n|$)/;
const TICK = /^\[([ xX])\](?:\s+|$)/;

const parser = new MarkdownIt({ html: false, linkify: true }).use(footnote).disable("footnoteInline");
// "README.md" is no site. Which addresses become links is for `destinationOf` to say, so all are passed on as written.
parser.linkify.set({ fuzzyLink: false });
parser.validateLink = () => true;
parser.normalizeLink = (address) => address;
parser.normalizeLinkText = (address) => address;

/** With `breaks`, as in a chat, a line's end is kept. Otherwise, as in a file, only an empty line ends a paragraph. */
export function parseMarkdown(source: string, breaks: boolean): Tree {
  const text = source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const [frontMatter = "", settings] = FRONT_MATTER.exec(text) ?? [];
  const nodes: Node[] = [];
  const open: Element[] = [];
  const anchors = new Set<string>();
  const repeats = new Map<string, number>();
  let [elements, highlighted] = [0, 0];

  function add(...added: Node[]): void {
    const siblings = open.at(-1)?.children ?? nodes;
    for (const node of added) {
      if (typeof node !== "string") {
        elements += 1 + ("address" in node ? node.address.length / CHARS_PER_ELEMENT : 0);
        if ("anchor" in node && node.anchor) anchors.add(node.anchor);
        siblings.push(node);
      } else if (typeof siblings.at(-1) === "string") siblings[siblings.length - 1] += node;
      else if (node) siblings.push(node);
    }
  }

  function addBlock(code: string, language: string): void {
    highlighted += code.length;
    elements += 20;
    const isHighlighted = highlighted <= MAX_HIGHLIGHTED_CHARS;
    add({ kind: "block", text: code.replace(/\n$/, ""), language, isHighlighted, children: [] });
  }

  /** As GitHub names it. */
  function anchorOf(heading: Element): string {
    const name = wordsIn(heading.children)
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    const before = repeats.get(name) ?? 0;
    repeats.set(name, before + 1);
    return before ? `${name}-${before}` : name;
  }

  function addText(words: string): void {
    const parent = open.at(-1);
    // It is the only way to break a line in a cell, and models use it often.
    const lines = open.some(({ kind }) => kind === "table") ? words.split(/<br ?\/?>/i) : [words];
    const item = parent?.kind === "p" && parent.children.length === 0 ? open.at(-2) : parent;
    const tick = item?.kind === "li" && item.children.length === (item === parent ? 0 : 1) && TICK.exec(words);
    if (tick) add({ kind: "tick", isDone: tick[1] !== " ", children: [] }, words.slice(tick[0].length));
    else for (const [at, line] of lines.slice(0, MAX_ELEMENTS).entries()) add(...(at ? [leaf("br")] : []), line);
  }

  function read(token: Token): void {
    if (elements > MAX_ELEMENTS || token.hidden) return;
    if (token.type === "inline") for (const child of token.children ?? []) read(child);
    else if (token.type === "text") addText(token.content);
    else if (token.type === "softbreak") add(breaks ? leaf("br") : " ");
    else if (token.type === "fence" || token.type === "code_block") {
      addBlock(token.content, /[\w+#.-]{1,30}/.exec(token.info)?.[0].toLowerCase() ?? "");
    } else if (token.nesting < 0) {
      const closed = open.pop();
      if (closed?.kind === "heading") closed.anchor = anchorOf(closed);
      if (closed?.kind === "heading" && closed.anchor) anchors.add(closed.anchor);
    } else {
      const element = elementOf(token);
      add(element);
      if (token.nesting > 0 && open.push(element) > MAX_DEPTH) throw new Error(`nests more than ${MAX_DEPTH} deep.`);
    }
  }

  if (settings) addBlock(settings, "yaml");
  for (const token of parser.parse(text.slice(frontMatter.length), {})) read(token);
  return { nodes, anchors, isCut: elements > MAX_ELEMENTS };
}

const leaf = (kind: "br" | "hr"): Element => ({ kind, children: [] });

function elementOf(token: Token): Element {
  const attribute = (name: string): string => String(token.attrGet(name) ?? "");
  const { id = 0, subId = 0 } = (token.meta ?? {}) as { id?: number; subId?: number };
  switch (token.type) {
    case "heading_open":
      return { kind: "heading", level: Number(token.tag[1]), children: [] };
    case "ordered_list_open":
      return { kind: "ol", start: Number(attribute("start") || 1), children: [] };
    case "link_open":
      return { kind: "link", address: attribute("href"), children: [] };
    case "image": {
      const words = parser.renderer.renderInlineAsText(token.children ?? [], parser.options, {});
      return { kind: "picture", address: attribute("src"), children: [words] };
    }
    case "code_inline":
      return { kind: "code", children: [token.content] };
    case "hardbreak":
      return leaf("br");
    case "hr":
      return leaf("hr");
    // No heading's name has a colon.
    case "footnote_ref":
      return {
        kind: "sup",
        anchor: `fnref:${id}`,
        children: [{ kind: "link", address: `#fn:${id}`, children: [`[${id + 1}]`] }],
      };
    case "footnote_block_open":
      return { kind: "ol", class: "footnotes", children: [] };
    case "footnote_open":
      return { kind: "li", anchor: `fn:${id}`, children: [] };
    case "footnote_anchor":
      return {
        kind: "sup",
        children: subId ? [] : [" ", { kind: "link", address: `#fnref:${id}`, children: ["back"] }],
      };
    default: {
      const side = /center|right/.exec(attribute("style"))?.[0];
      return { kind: PLAIN.find((tag) => tag === token.tag) ?? "p", class: side && `to-${side}`, children: [] };
    }
  }
}
