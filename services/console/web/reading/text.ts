import { visible } from "../state/format.ts";

/** Deeper levels are indented no further, which keeps the result in proportion to the text. */
const MAX_INDENT = 20;

// Some emoji, such as the flag of Wales, are made of characters that hide text anywhere else.
const EMOJI = /(\p{RGI_Emoji_Tag_Sequence})/v;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/gs;

/** `visible`, for prose. */
export const readable = (text: string): string =>
  visible(text) === text
    ? text
    : text
        .split(EMOJI)
        .map((part, at) => (at % 2 ? part : visible(part)))
        .join("");

/** Changes only the space between tokens, so every digit and key stays, and the start of a text will do. */
export function indentJson(json: string): string {
  let depth = 0;
  const newLine = (): string => `\n${"  ".repeat(Math.max(0, Math.min(depth, MAX_INDENT)))}`;
  return json.replace(JSON_TOKEN, (token) => {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    if (token === "{" || token === "[" || token === ",") return token + newLine();
    if (token === "}" || token === "]") return newLine() + token;
    return token === ":" ? ": " : token.trim();
  });
}

export const linesOf = (text: string): string[] => text.replace(/\r?\n$/, "").split(/\r?\n/);

/** What a file's name says of its content, such as "md". For one such as Makefile that is all of it. */
export const endingOf = (name: string): string => name.replace(/^.*[./]/s, "").toLowerCase();

const FORMATS = new Map<string, "markdown" | "table" | "json" | "picture" | "svg">([
  ["md", "markdown"],
  ["markdown", "markdown"],
  ["csv", "table"],
  ["tsv", "table"],
  ["json", "json"],
  ["svg", "svg"],
  ...["png", "jpg", "jpeg", "gif", "webp", "avif", "bmp", "ico"].map((ending) => [ending, "picture"] as const),
]);

export const formatOf = (name: string) => FORMATS.get(endingOf(name)) ?? "code";
