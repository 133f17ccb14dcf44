import type { PromptMessage } from "../api/json.ts";
import { headOf } from "./format.ts";

const CONTEXT_CHARS = 160;
const CHANGE_CHARS = 500;

/** A message's text and calls as one text, to read and to compare. */
export const flatten = ({ text, toolCalls = [] }: PromptMessage): string =>
  [text, ...toolCalls.map((call) => `${call.name ?? ""}(${call.arguments ?? ""})`)].filter(Boolean).join("\n");

export interface Difference {
  /** In characters, from 0. */
  offset: number;
  /** The end of what both share, and how each goes on. */
  shared: string;
  before: string;
  after: string;
}

export function firstDifference(before: string, after: string): Difference | undefined {
  if (before === after) return undefined;
  let at = 0;
  while (before[at] === after[at]) at++;
  if (/[\ud800-\udbff]/.test(before[at - 1] ?? "")) at--;
  const shared = [...before.slice(0, at)];
  const rest = (text: string): string =>
    headOf(text.slice(at), CHANGE_CHARS) + (text.length - at > CHANGE_CHARS ? "…" : "");
  return {
    offset: shared.length,
    shared: (shared.length > CONTEXT_CHARS ? "…" : "") + shared.slice(-CONTEXT_CHARS).join(""),
    before: rest(before),
    after: rest(after),
  };
}

export interface PatchLine {
  kind: "header" | "meta" | "hunk" | "added" | "removed" | "same";
  text: string;
}

/** "--- a" is a header before the first hunk of a file, and a removed line after it. */
export function classifyPatch(patch: string): PatchLine[] {
  let inHunk = false;
  const lines = patch === "" ? [] : patch.replace(/\n$/, "").split(/\r?\n/);
  return lines.map((text): PatchLine => {
    if (text.startsWith("diff --git ") || text.startsWith("@@")) {
      inHunk = text.startsWith("@@");
      return { kind: inHunk ? "hunk" : "header", text };
    }
    if (!inHunk) return { kind: "meta", text };
    return { kind: text.startsWith("+") ? "added" : text.startsWith("-") ? "removed" : "same", text };
  });
}
