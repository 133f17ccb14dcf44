// The two kinds of prompt cache that providers have, with a token taken as four bytes of the rendered prompt.
import { createHash, type Hash } from "node:crypto";
import { type ChatRequest, textOf } from "./chat.ts";

const TOKEN_BYTES = 4;
const BLOCK_TOKENS = 128;
const SHORTEST_CACHED = 1_024;
const LOOK_BACK = 20;
const MARKS_KEPT = 4;

export const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / TOKEN_BYTES);

/** One piece for each message. The first begins with the functions and the response schema. */
export function renderPrompt({ tools = [], response_format, messages }: ChatRequest): string[] {
  const frame = JSON.stringify(tools) + JSON.stringify(response_format ?? "");
  return messages.map((message, index) => {
    const calls = (message.tool_calls ?? []).map((call) => `<call ${call.function.name}>${call.function.arguments}`);
    return `${index === 0 ? frame : ""}<${message.role}>${textOf(message)}${calls.join("")}</>`;
  });
}

export interface Reading {
  cached: number;
  /** A provider caches a prompt only once it has answered it. */
  store(): void;
}

const chainFor = ({ model, prompt_cache_key = "" }: ChatRequest): Hash =>
  createHash("md5").update(`${model}/${prompt_cache_key}`);

function readingOf(tokens: number, store: Set<string>, keys: string[]): Reading {
  return {
    cached: tokens < SHORTEST_CACHED ? 0 : tokens,
    store() {
      for (const key of keys) store.add(key);
    },
  };
}

export class CacheMeter {
  readonly #blocks = new Set<string>();
  readonly #marks = new Set<string>();

  /** Any common prefix is a hit, in whole blocks. */
  readPrefix(request: ChatRequest, pieces: string[]): Reading {
    const bytes = Buffer.from(pieces.join(""));
    const size = BLOCK_TOKENS * TOKEN_BYTES;
    const chain = chainFor(request);
    const keys = Array.from({ length: Math.floor(bytes.length / size) }, (_, block) =>
      chain
        .update(bytes.subarray(block * size, (block + 1) * size))
        .copy()
        .digest("latin1"),
    );
    const miss = keys.findIndex((key) => !this.#blocks.has(key));
    return readingOf((miss < 0 ? keys.length : miss) * BLOCK_TOKENS, this.#blocks, keys);
  }

  /** Only a prefix that ended at a mark is a hit. The system message and the last message count as marked. */
  readBreakpoints(request: ChatRequest, pieces: string[]): Reading {
    const chain = chainFor(request);
    let bytes = 0;
    const ends = request.messages.map(({ role, content }, index) => {
      const piece = pieces[index] ?? "";
      bytes += Buffer.byteLength(piece);
      const isMarked =
        index === pieces.length - 1 ||
        (index === 0 && role !== "user") ||
        (Array.isArray(content) && content.some((part) => part.prompt_cache_breakpoint));
      return { key: chain.update(piece).copy().digest("latin1"), tokens: Math.floor(bytes / TOKEN_BYTES), isMarked };
    });
    const hit = ends.findLast(
      (end, index) => (end.isMarked || index >= ends.length - LOOK_BACK) && this.#marks.has(end.key),
    );
    const written = ends.filter((end) => end.isMarked).slice(-MARKS_KEPT);
    return readingOf(
      hit?.tokens ?? 0,
      this.#marks,
      written.map((end) => end.key),
    );
  }
}
