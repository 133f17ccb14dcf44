import { compile, type HtmlToTextOptions } from "html-to-text";
import type { Section } from "./passages.ts";

// The converter gives one text, in which these mark each heading. A page cannot hold a NUL, even as an entity.
const HEADING_START = "\0<";
const HEADING_END = "\0>";
const UNREAD = ["title", "script", "style", "noscript", "template", "svg", "nav", "img"];
const ROWS = ["tr", "dt", "dd", "figcaption", "caption", "summary", "option", "button"];

const ONE_LINE = { leadingLineBreaks: 1, trailingLineBreaks: 1 };
const COMMON: HtmlToTextOptions = { wordwrap: false, limits: { maxInputLength: Number.MAX_SAFE_INTEGER } };

export const titleOfHtml = compile({
  ...COMMON,
  baseElements: { selectors: ["head > title"], returnDomByDefault: false },
});

const toText = compile({
  ...COMMON,
  // The whole page, since browsers show what strays outside `body` too.
  baseElements: { selectors: [], returnDomByDefault: true },
  formatters: {
    marked(element, walk, builder) {
      builder.openBlock();
      builder.addLiteral(`${HEADING_START}${element.name?.slice(1)}`);
      walk(element.children, builder);
      builder.addLiteral(HEADING_END);
      builder.closeBlock();
    },
    cell(element, walk, builder) {
      walk(element.children, builder);
      builder.addInline(" | ");
    },
  },
  selectors: [
    ...UNREAD.map((selector) => ({ selector, format: "skip" })),
    ...ROWS.map((selector) => ({ selector, format: "block", options: ONE_LINE })),
    ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, format: "marked" })),
    { selector: "td", format: "cell" },
    { selector: "th", format: "cell" },
    { selector: "a", format: "inline" },
    { selector: "hr", format: "block" },
  ],
});

export function sectionsOfHtml(html: string): Section[] {
  const [opening = "", ...marked] = toText(html).split(HEADING_START);
  const sections = marked.map((part) => {
    const [heading = "", ...rest] = part.slice(1).split(HEADING_END);
    return { level: Number(part[0]) || 1, heading, text: rest.join("") };
  });
  return [{ level: 0, heading: "", text: opening }, ...sections];
}
