// Sizes. The provider's counts are the measure; our estimates only bridge what has changed since the last one.
import type { PromptMessage } from "@cuebus/protocol";
import { type History, type Shown, setupOf } from "./history.ts";

const MESSAGE_TOKENS = 4;
/** About the most that providers charge for an image after scaling it down. */
const IMAGE_TOKENS = 1_600;

const DEFAULT_LIMIT_TOKENS = 128_000;
const DEFAULT_LIMIT_SHARE = 0.7;
const REPLY_SHARE = 0.15;
/** The bounds after an overflow without figures, as shares of what could be reduced in the refused prompt. */
const GUESSED = { ceiling: 0.75, limit: 0.65 };

/** A quarter of a token for an ASCII character, a whole one for a Chinese character. */
export function estimateText(text: string): number {
  return Math.ceil(text.length / 4 + ((Buffer.byteLength(text) - text.length) * 3) / 8);
}

export function estimateMessage(message: PromptMessage): number {
  const calls = message.role === "assistant" ? message.calls : [];
  const images = message.role === "tool" ? (message.images?.length ?? 0) : 0;
  const body = estimateText(message.text) + sum(calls, (call) => estimateText(call.name + call.arguments));
  return body + MESSAGE_TOKENS * (1 + calls.length) + IMAGE_TOKENS * images;
}

export function sum<T>(items: readonly T[], valueOfItem: (item: T) => number): number {
  return items.reduce((total, item) => total + valueOfItem(item), 0);
}

/** Runs over the whole history at every step of a replay, where a callback would take most of the time. */
export function estimateParts(parts: readonly Shown[]): number {
  let total = 0;
  for (const part of parts) total += part.estimate;
  return total;
}

export const estimateHistory = (history: History): number => history.opening.estimate + estimateParts(history.parts);

/** The provider's tokens for one of ours. Bounded, because a short prompt's count is mostly fixed overhead. */
export function scaleOf({ measured }: History): number {
  return measured ? Math.min(3, Math.max(0.75, measured.tokens / measured.estimate)) : 1;
}

/** The size in the provider's tokens of the prompt, or of what it would be with another estimate. */
export function sizeOf(history: History, estimate = estimateHistory(history)): number {
  const { measured } = history;
  if (!measured) return estimate;
  if (estimate < measured.estimate) return Math.ceil((measured.tokens * estimate) / measured.estimate);
  return Math.ceil(measured.tokens + (estimate - measured.estimate) * scaleOf(history));
}

export interface Bounds {
  window: number;
  /** The largest prompt that leaves room for a reply. Past it, even recent steps are reduced. */
  ceiling: number;
  /** The context limit. Past it, older steps are reduced. */
  limit: number;
}

export function boundsOf(history: History): Bounds {
  const { model, contextLimit } = setupOf(history);
  const window = history.learnedWindow ?? model.window;
  const ceiling = window - Math.min(model.maxOutputTokens ?? window, Math.ceil(window * REPLY_SHARE));
  const limit = contextLimit ?? Math.min(DEFAULT_LIMIT_TOKENS, Math.round(window * DEFAULT_LIMIT_SHARE));
  const { guess } = history;
  if (!guess) return { window, ceiling, limit: Math.min(limit, ceiling) };
  const guessed = (share: number) => Math.floor(guess.fixedTokens + (guess.refusedTokens - guess.fixedTokens) * share);
  return {
    window,
    // A guess may be wrong, so it takes recent steps only to get past the refusal itself.
    ceiling: guess.recovering ? Math.min(ceiling, guessed(GUESSED.ceiling)) : ceiling,
    limit: Math.min(limit, ceiling, guessed(GUESSED.limit)),
  };
}

/** A share of the context limit, in our own units. */
export function shareOfLimit(history: History, share: number): number {
  return Math.floor((boundsOf(history).limit * share) / scaleOf(history));
}
