// The text of an agent's file or a SKILL.md, on its way through the page.
import { diffArrays } from "diff";

const MAX_AGENT_KIB = 256;
const MAX_HEAD_KIB = 32;
const MAX_EDITS = 5_000;

/** With its byte order mark and line ends. */
export async function readAgentFile(file: File): Promise<string> {
  if (file.size > MAX_AGENT_KIB * 1024)
    throw new Error(`${file.name}: an agent's file holds at most ${MAX_AGENT_KIB} KiB.`);
  const bytes = await file.arrayBuffer();
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    if (!text.includes("\0")) return text;
  } catch {
    // Said below.
  }
  throw new Error(`${file.name}: it is not UTF-8 text. Save it as UTF-8.`);
}

/** As a text box holds it. */
export const forEditing = (original: string): string => original.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

/** An edit of `forEditing(original)`, with the mark and the line ends that the original had. A new line ends like the last old one. */
export function withEdit(original: string, edited: string): string {
  const ends = original.match(/\r\n?|\n/g) ?? [];
  const [before = [], after = []] = [forEditing(original), edited].map((text) => text.split("\n"));
  const whole = [{ added: true, removed: false, value: after }];
  const lines: string[] = [];
  let at = 0;
  for (const { added, removed, value } of diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? whole) {
    for (const line of value) {
      if (!added) at++;
      if (!removed) lines.push(line, ends[at - 1] ?? ends[0] ?? "\n");
    }
  }
  return (original.startsWith("\uFEFF") ? "\uFEFF" : "") + lines.slice(0, -1).join("");
}

/** The lines that went and came, each after its sign. */
export function changedLines(before: string, after: string): string {
  const [old = [], next = []] = [before, after].map((text) => forEditing(text).split("\n"));
  return (diffArrays(old, next, { maxEditLength: MAX_EDITS }) ?? [])
    .flatMap(({ added, removed, value }) =>
      added || removed ? value.map((line) => `${added ? "+" : "-"} ${line}`) : [],
    )
    .join("\n");
}

/** The name in its front matter, by the service's own parser. Empty if there is none, which the service then explains. */
export async function nameIn(text: string): Promise<string> {
  const { parseFrontMatter } = await import("@cuebus/system/front-matter").catch(() =>
    Promise.reject(new Error("A part of this page could not be loaded. Reload it, and try again.")),
  );
  const options = { schema: "failsafe", maxKib: MAX_HEAD_KIB, refuse: () => new Error() } as const;
  const head = await parseFrontMatter(text, options).catch(() => undefined);
  // The service takes the key in any case, and follows an alias.
  const key = head?.source.match(/\bname\b/gi)?.find((word) => head.document.has(word));
  const value = head?.document.get(key) as
    | string
    | { resolve?(within: unknown): { value: unknown } | undefined }
    | undefined;
  const name = typeof value === "string" ? value : value?.resolve?.(head?.document)?.value;
  return typeof name === "string" ? name.trim().normalize("NFKC") : "";
}
