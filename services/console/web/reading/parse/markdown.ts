import { footnote } from "@mdit/plugin-footnote";
import MarkdownIt, { type Token } from "markdown-it";
import { headOf } from "../../state/format.ts";
import { MAX_RUN_CHARS, piecesOf } from "../../state/pieces.ts";
import { type Element, type Node, PLAIN, type Tree, wordsIn } from "./tree.ts";

/** Far below the parser's own limit, past which it drops text without a word. */
const MAX_DEPTH = 40;
const MAX_ELEMENTS = 20_000;
const RUN_CHARS_PER_ELEMENT = 10;
const MAX_HIGHLIGHTED_CHARS = 100_000;

const FRONT_MATTER = /^---[ \t]*\n([\w-]+:.*\n(?:.*\n){0,200}?)---[ \t]*(?:\n|$)/;
const DIRECTED = ["heading", "p", "ul", "ol", "blockquote", "table", "th", "td"];
const RIGHT_TO_LEFT = /[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}\p{sc=Adlm}\p{sc=Rohg}]/u;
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
  let [elements, highlighted, run] = [0, 0, 0];

  function add(node: Node): void {
    const siblings = open.at(-1)?.children ?? nodes;
    const weight = typeof node === "string" ? 0 : weightOf(node);
    const chars = typeof node === "string" ? node.length : weight * RUN_CHARS_PER_ELEMENT;
    if (run + chars > MAX_RUN_CHARS && run > 0) {
      siblings.push({ kind: "span", class: "run-end", children: [] });
      run = 0;
    }
    run += chars;
    elements += weight;
    if (typeof node !== "string" && "anchor" in node && node.anchor) anchors.add(node.anchor);
    if (node) siblings.push(node);
  }

  function enter(element: Element): void {
    add(element);
    if (open.push(element) > MAX_DEPTH) throw new Error(`nests more than ${MAX_DEPTH} deep.`);
  }

  function addBlock(code: string, language: string): void {
    highlighted += code.length;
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
    const item = parent?.kind === "p" && parent.children.length === 0 ? open.at(-2) : parent;
    const tick = item?.kind === "li" && item.children.length === (item === parent ? 0 : 1) && TICK.exec(words);
    if (tick) add({ kind: "tick", isDone: tick[1] !== " ", children: [] });
    const rest = tick ? words.slice(tick[0].length) : words;
    // It is the only way to break a line in a cell, and models use it often.
    const lines = open.some(({ kind }) => kind === "table") ? rest.split(/<br ?\/?>/i, MAX_ELEMENTS + 1) : [rest];
    for (const [at, line] of lines.entries()) {
      if (at > 0) add(leaf("br"));
      piecesOf(line).forEach(add);
    }
  }

  function close(): void {
    const closed = open.pop();
    if (closed && DIRECTED.includes(closed.kind)) closed.dir = directionOf(wordsIn(closed.children));
    if (closed?.kind !== "heading") return;
    closed.anchor = anchorOf(closed);
    anchors.add(closed.anchor);
  }

  function read(token: Token): void {
    const { type, content } = token;
    if (token.block) run = 0;
    if (elements > MAX_ELEMENTS || token.hidden) return;
    if (type === "inline") token.children?.forEach(read);
    else if (type === "text") addText(content);
    else if (type === "fence" || type === "code_block") addBlock(content, /[\w+#.-]{1,30}/.exec(token.info)?.[0] ?? "");
    else if (type === "softbreak") {
      // Between lines, the end of a run is least in the way.
      if (run > MAX_RUN_CHARS * 0.75) run = MAX_RUN_CHARS;
      add(breaks && run < MAX_RUN_CHARS ? leaf("br") : " ");
    } else if (type === "code_inline") {
      enter({ kind: "code", children: [] });
      piecesOf(content).forEach(add);
      close();
    } else if (token.nesting < 0) close();
    else (token.nesting > 0 ? enter : add)(elementOf(token));
  }

  if (settings) addBlock(settings, "yaml");
  for (const token of parser.parse(text.slice(frontMatter.length), {})) read(token);
  return { nodes, anchors, isCut: elements > MAX_ELEMENTS };
}

/** About how many elements the page makes of it. A reference can repeat a long address at no cost, so that counts too. */
function weightOf(element: Element): number {
  if ("address" in element) return (element.kind === "link" ? 3 : 10) + element.address.length / 500;
  return element.kind === "block" ? 20 : element.kind === "sup" ? 4 : 1;
}

/** By the first letter. `dir="auto"` would have the browser look again for each child that is added. */
function directionOf(words: string): Element["dir"] {
  const letter = /\p{L}/u.exec(words)?.[0];
  return letter === undefined ? undefined : RIGHT_TO_LEFT.test(letter) ? "rtl" : "ltr";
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
      return { kind: "picture", address: attribute("src"), children: [headOf(words, MAX_RUN_CHARS)] };
    }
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
