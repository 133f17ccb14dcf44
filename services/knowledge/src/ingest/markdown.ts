import MarkdownIt from "markdown-it";
import type { Section } from "./passages.ts";

/** A parser would take its last line for a heading. */
const FRONT_MATTER = /^---\n(?:.+\n){1,200}?---(?:\n|$)/;
const COMMENT = /^\s*<!--(?:(?!-->).)*-->\s*$/s;

// Only the blocks matter: a passage keeps its source, which people and models read well.
const parser = new MarkdownIt({ html: true }).disable(["inline", "linkify", "replacements", "smartquotes"]);

export function sectionsOfMarkdown(text: string): Section[] {
  const frontMatter = FRONT_MATTER.exec(text)?.[0] ?? "";
  const body = text.slice(frontMatter.length);
  const lines = body.split("\n");
  const tokens = parser.parse(body, {});
  let current: Section = { level: 0, heading: "", text: frontMatter };
  const sections = [current];
  let nextLine = 0;
  for (const [index, { type, tag, level, map, content }] of tokens.entries()) {
    const isHeading = type === "heading_open";
    if (!map || level > 0 || !(isHeading || (type === "html_block" && COMMENT.test(content)))) continue;
    current.text += `${lines.slice(nextLine, map[0]).join("\n")}\n`;
    nextLine = map[1];
    if (!isHeading) continue;
    current = { level: Number(tag.slice(1)), heading: tokens[index + 1]?.content ?? "", text: "" };
    sections.push(current);
  }
  current.text += lines.slice(nextLine).join("\n");
  return sections;
}
