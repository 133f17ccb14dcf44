import MarkdownIt from "markdown-it";
import { type Block, type Content, heading, paragraph, wordsOf } from "./blocks.ts";
import { blocksOfHtml } from "./html.ts";

/** A parser would take its last line for a heading. */
const FRONT_MATTER = /^---[ \t]*\n(?:.+\n){1,200}?---[ \t]*(?:\n|$)/;
/** Only tags that style text, since `List<String>` or `<path>` in a sentence is meant to be read. */
const TAG = String.raw`</?(?:a|b|i|u|s|em|strong|span|font|sub|kbd|mark|small|code|ins|del|abbr)(?: [\w-]+=[^<>]{0,500})?>`;
const CODE_OR_MARKUP = new RegExp(
  String.raw`\x60[^\x60\n]*\x60|&#?\w{1,32};|(${TAG}|<!--.{0,500}?-->)|(<br ?/?>|<img [^<>]{0,500}>)`,
  "g",
);
const MAX_TABLE_LINES = 10_000;

// Only the blocks matter: the text keeps its source, which people and models read well.
const parser = new MarkdownIt({ html: true }).disable(["inline", "linkify", "replacements", "smartquotes"]);
type Token = ReturnType<typeof parser.parse>[number];

const decoded = (text: string): string =>
  text.replace(CODE_OR_MARKUP, (found, unseen, box) => {
    if (unseen || box) return unseen ? "" : ` ${wordsOf(blocksOfHtml(box))} `.replace("  ", " ");
    return found.startsWith("&") ? parser.utils.unescapeAll(found) : found;
  });

export function readMarkdown(text: string): Content {
  const frontMatter = FRONT_MATTER.exec(text)?.[0] ?? "";
  const body = text.slice(frontMatter.length);
  const lines = body.split("\n");
  const tokens = parser.parse(body, {});
  const blocks = [paragraph(frontMatter.trimEnd())];
  let nextLine = 0;
  const sourceUpTo = (end: number): Block[] =>
    paragraph(lines.slice(nextLine, end).join("\n").trimEnd().replace(/^\n+/, ""));
  for (const [index, { type, map }] of tokens.entries()) {
    if (!map || map[0] < nextLine) continue;
    if (type === "paragraph_open") for (let at = map[0]; at < map[1]; at++) lines[at] = decoded(lines[at] ?? "");
    const end = type === "html_block" ? endOfTable(lines, map) : map[1];
    const own = end > map[1] ? blocksOfHtml(lines.slice(map[0], end).join("\n")) : blocksAt(tokens, index);
    if (!own) continue;
    blocks.push(sourceUpTo(map[0]), own);
    nextLine = end;
  }
  return { parts: [{ blocks: [...blocks.flat(), ...sourceUpTo(lines.length)] }] };
}

/** A blank line ends a block of HTML, but not a table that the block has opened. */
function endOfTable(lines: string[], [start, end]: [number, number]): number {
  let open = 0;
  for (let at = start; at < Math.min(lines.length, end + MAX_TABLE_LINES); at++) {
    for (const [, closing] of lines[at]?.matchAll(/<(\/?)table[\s>]/gi) ?? []) open += closing ? -1 : 1;
    // Code in a cell is Markdown's to read.
    if (lines[at]?.trimStart().startsWith("```")) break;
    if (open <= 0 && at + 1 >= end) return at + 1;
  }
  return end;
}

/** Undefined for what stays as it is written. */
function blocksAt(tokens: Token[], index: number): Block[] | undefined {
  const { type, tag = "", level, content = "" } = tokens[index] ?? {};
  if (type === "heading_open" && level === 0) return heading(Number(tag[1]), decoded(tokens[index + 1]?.content ?? ""));
  if (type === "html_block") return blocksOfHtml(content);
  if (type !== "table_open") return undefined;
  const all: string[][] = [];
  for (let at = index, token = tokens[at]; token && token.type !== "table_close"; token = tokens[++at]) {
    if (token.type === "tr_open") all.push([]);
    if (token.type === "inline") all.at(-1)?.push(decoded(token.content));
  }
  const [columns = [], ...rows] = all;
  return [{ kind: "table", columns, rows }];
}
