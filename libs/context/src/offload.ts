// Large texts never enter the prompt: it gets their ends, their size and their path.
import { OFFLOAD_CHARS, PAGE_BYTES } from "@cuebus/functions";
import type { CallResult, ContextFile } from "@cuebus/protocol";
import { headOf, tailOf } from "@cuebus/system";
import { contextFile, contextFileOf, contextPathOf } from "./context-files.ts";
import { headWithin, tailWithin } from "./excerpt.ts";
import type { History } from "./history.ts";
import { estimateText, shareOfLimit } from "./tokens.ts";

/** What the model sees of an offloaded output, unless it asked for more: head and tail together. */
export const EXCERPT_CHARS = 2_000;

/** The share of the context limit that one message of a person, or one page of output, may take. */
const LARGEST_SHARE = 0.25;

/** The most output that a call can ask for. */
export const pageBytesOf = (history: History): number =>
  Math.min(PAGE_BYTES, Math.max(OFFLOAD_CHARS, 4 * shareOfLimit(history, LARGEST_SHARE)));

export interface Offloaded {
  /** The output's two ends. Each is cut to half of what is shown. */
  head: string;
  tail: string;
  /** Of the whole output. */
  bytes: number;
  lines: number;
  path: string;
  /** How much of it the file holds, if the output passed a cap. */
  keptBytes?: number;
  /** The output is not text, so its ends are not shown. */
  binary?: boolean;
}

/** `canPage`: the agent has file_read. */
export function describeOffloaded(output: Offloaded, { shownChars = EXCERPT_CHARS, canPage = false } = {}): string {
  const { bytes, lines, path, keptBytes = bytes, binary } = output;
  const where =
    keptBytes < bytes ? `only ${keptBytes} bytes are kept in ${path}, the rest was dropped` : `all of it is in ${path}`;
  if (binary) return `[${bytes} bytes of binary data, or of text that is not UTF-8; ${where}]`;
  const head = headOf(output.head, Math.ceil(shownChars / 2));
  const tail = tailOf(output.tail, Math.ceil(shownChars / 2));
  // With the two lines that are cut.
  const first = head.split("\n").length;
  const last = Math.max(first, lines + 1 - tail.replace(/\n$/, "").split("\n").length);
  const advice = canPage
    ? `the middle: file_read offset=${first} limit=${last - first + 1}`
    : `the middle: lines ${first}-${last}`;
  const notice = `[… middle left out of ${lines} ${lines === 1 ? "line" : "lines"}, ${bytes} bytes; ${where} (${advice}) …]`;
  return `${head}\n${notice}\n${tail}`.toWellFormed();
}

/** For a result that does not come from the sandbox, which offloads its own. */
export function offloadResult(callId: string, result: CallResult): { result: CallResult; files: ContextFile[] } {
  if (result.offloaded || result.text.length <= OFFLOAD_CHARS) return { result, files: [] };
  const { text, files } = offloadText(contextFileOf(callId), result.text, EXCERPT_CHARS);
  return { result: { ...result, text, offloaded: true }, files };
}

/** `name` is the file's name, unique in the task. Call this after `started`, which sets the limit. */
export function offloadWords(history: History, name: string, text: string): { text: string; files: ContextFile[] } {
  const room = Math.max(shareOfLimit(history, LARGEST_SHARE), EXCERPT_CHARS / 4);
  return estimateText(text) <= room ? { text, files: [] } : offloadText(name, text, room * 0.8);
}

function offloadText(name: string, text: string, tokens: number): { text: string; files: ContextFile[] } {
  const excerpt = describeOffloaded({
    head: headWithin(text, tokens / 2),
    tail: tailWithin(text, tokens / 2),
    bytes: Buffer.byteLength(text),
    lines: text.split("\n").length - (text.endsWith("\n") ? 1 : 0),
    path: contextPathOf(name),
  });
  return { text: excerpt, files: [contextFile(name, text)] };
}
