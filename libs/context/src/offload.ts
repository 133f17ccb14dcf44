// Large texts never enter the prompt: it gets their ends, their size and their path.
import type { CallResult, ContextFile } from "@cuebus/protocol";
import { headOf, tailOf } from "@cuebus/system";
import { contextFile, contextFileOf, contextPathOf } from "./context-files.ts";
import { headWithin, tailWithin } from "./excerpt.ts";
import type { History } from "./history.ts";
import { estimateText, shareOfLimit } from "./tokens.ts";

/** An output longer than this is offloaded. */
export const OFFLOAD_CHARS = 8_000;
/** What the model sees of it: head and tail together. */
export const EXCERPT_CHARS = 2_000;

/** The share of the context limit that one message of a person may take. */
const WORDS_SHARE = 0.25;

export interface Offloaded {
  /** The output's two ends. Each is cut to half of `EXCERPT_CHARS`. */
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

export function describeOffloaded({ head, tail, bytes, lines, path, keptBytes = bytes, binary }: Offloaded): string {
  const where =
    keptBytes < bytes ? `only ${keptBytes} bytes are kept in ${path}, the rest was dropped` : `all of it is in ${path}`;
  if (binary) return `[${bytes} bytes of binary data; ${where}]`;
  const notice = `[… middle left out of ${lines} ${lines === 1 ? "line" : "lines"}, ${bytes} bytes; ${where} …]`;
  return `${headOf(head, EXCERPT_CHARS / 2)}\n${notice}\n${tailOf(tail, EXCERPT_CHARS / 2)}`.toWellFormed();
}

/** For a result that does not come from the sandbox, which offloads its own. */
export function offloadResult(callId: string, result: CallResult): { result: CallResult; files: ContextFile[] } {
  if (result.offloaded || result.text.length <= OFFLOAD_CHARS) return { result, files: [] };
  const { text, files } = offloadText(contextFileOf(callId), result.text, EXCERPT_CHARS);
  return { result: { ...result, text, offloaded: true }, files };
}

/** `name` is the file's name, unique in the task. Call this after `started`, which sets the limit. */
export function offloadWords(history: History, name: string, text: string): { text: string; files: ContextFile[] } {
  const room = Math.max(shareOfLimit(history, WORDS_SHARE), EXCERPT_CHARS / 4);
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
