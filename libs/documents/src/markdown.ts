import MarkdownIt from "markdown-it";
import { type Block, type Content, heading, paragraph } from "./blocks.ts";
import { blocksOfHtml } from "./html.ts";

/** A parser would take its last line for a heading. */
const FRONT_MATTER = /^---[ \t]*\n(?:.+\n){1,200}?---[ \t]*(?:\n|$)/;
const CODE_OR_ENTITY = /`[^`\n]*`|&#?\w{1,32};/g;

// Only the blocks matter: the text keeps its source, which people and models read well.
const parser = new MarkdownIt({ html: true }).disable(["inline", "linkify", "replacements", "smartquotes"]);
type Token = ReturnType<typeof parser.parse>[number];

const decoded = (text: string): string =>
  text.replace(CODE_OR_ENTITY, (found) => (found.startsWith("&") ? parser.utils.unescapeAll(found) : found));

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
    if (!map) continue;
    if (type === "paragraph_open") for (let at = map[0]; at < map[1]; at++) lines[at] = decoded(lines[at] ?? "");
    const own = blocksAt(tokens, index);
    if (!own) continue;
    blocks.push(sourceUpTo(map[0]), own);
    nextLine = map[1];
  }
  return { parts: [{ blocks: [...blocks.flat(), ...sourceUpTo(lines.length)] }] };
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
