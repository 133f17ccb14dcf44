import type { ModelSpec, Prompt, Reply } from "@cuebus/protocol";
import type { Target } from "./settings.ts";

export interface Delta {
  kind: "text" | "reasoning";
  text: string;
}

/** One provider's wire format. Only `connect` does I/O. */
export interface Adapter {
  /** Loads the SDK. The function that it gives sends a body and yields the events of the answer. */
  connect(target: Target): Promise<Send>;
  /** Whether the provider can be given this prompt's `responseSchema`, and whether its model then sees it. */
  schemaSupport(model: ModelSpec, prompt: Prompt): "none" | "unseen" | "full";
  request(model: ModelSpec, prompt: Prompt): object;
  reader(model: ModelSpec, onDelta: (delta: Delta) => void): ReplyReader;
}

/** `onBytes` hears of the answer's bytes before an SDK buffers them. */
export type Send = (body: Uint8Array, signal: AbortSignal, onBytes: OnBytes) => Promise<AsyncIterable<unknown>>;
export type OnBytes = (count: number) => void;

export interface ReplySize {
  /** Of text, reasoning and calls together. */
  chars: number;
  calls: number;
}

export interface ReplyReader {
  /** Throws a `StreamError` at an event that reports one. */
  push(event: unknown): void;
  /** Whether the answer is being written. Until then the model may be reading or thinking in silence. */
  isWriting(): boolean;
  size(): ReplySize;
  /** Undefined if the stream has not said that the reply is whole. */
  reply(): Reply | undefined;
}

/** An error inside a stream, in the shape in which the SDKs throw theirs. */
export class StreamError extends Error {
  readonly error: unknown;

  constructor(error: unknown) {
    super("The stream reported an error.");
    this.error = error;
  }
}

/** The SDKs' own timers are set past ours, which tell a slow model from a stalled one. */
export const SDK_OPTIONS = { maxRetries: 0, timeout: 2 ** 31 - 1, logLevel: "off" } as const;
