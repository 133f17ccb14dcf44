// Markdown as plain values, from which the page builds its elements. No HTML is ever made or read.

export const PLAIN = [
  "p",
  "blockquote",
  "ul",
  "ol",
  "li",
  "table",
  "thead",
  "tbody",
  "tr",
  "th",
  "td",
  "em",
  "strong",
  "s",
] as const;

export type Node = string | Element;
export type Element = { children: Node[]; dir?: "ltr" | "rtl" } & (
  | {
      kind: (typeof PLAIN)[number] | "code" | "br" | "hr" | "sup" | "span";
      class?: string;
      start?: number;
      anchor?: string;
    }
  | { kind: "heading"; level: number; anchor?: string }
  | { kind: "link"; address: string }
  | { kind: "picture"; address: string }
  | { kind: "block"; text: string; language: string; isHighlighted: boolean }
  | { kind: "tick"; isDone: boolean }
);

export interface Tree {
  nodes: Node[];
  /** What `#name` can lead to. */
  anchors: Set<string>;
  isCut: boolean;
}

export const wordsIn = (nodes: Node[]): string =>
  nodes.map((node) => (typeof node === "string" ? node : wordsIn(node.children))).join("");
