// Why a request did not read the whole of the one before from the cache.
import type { Replied } from "@cuebus/protocol";
import { headOf } from "@cuebus/system";
import type { Miss, MissCause } from "./explanation.ts";
import { type History, setupOf } from "./history.ts";
import { buildPrompt } from "./prompt.ts";

/** Providers cache in blocks, and a template may render a prompt's end differently once it is no longer the end. */
const SLACK_TOKENS = 256;
const USUAL_MIN_CACHED_TOKENS = 1_024;
const EXCERPT_CHARS = 120;

const PLANNED = {
  compaction: "Older steps were compacted.",
  summary: "Older steps were summarised.",
  model_changed: "The model changed.",
  setup_changed: "The instructions or the functions changed, or a memory was forgotten.",
  mend: "The request was mended.",
  fallback: "Another model took over.",
} satisfies Partial<Record<MissCause, string>>;

/** What is known of the request before, and of what has happened since. */
export interface Previous {
  tokens?: number;
  askedAt: number;
  /** The journaled break, if any, and how many leading messages it leaves as they were. */
  planned?: { cause: keyof typeof PLANNED; intact: number; text?: string };
  /** That break is the parent's, whose own request has paid for it. */
  paidByParent?: boolean;
  /** Tokens that reductions have taken out since. */
  removed: number;
}

/** `history` is as it stood when the request was made. */
export function missOf(history: History, reply: Replied, previous: Previous | undefined): Miss | undefined {
  if (!previous) return { cause: "first_request", text: "The first request of this history." };
  const { inputTokens, cacheReadTokens } = reply.usage;
  const missedTokens =
    previous.tokens === undefined || cacheReadTokens === undefined
      ? undefined
      : Math.max(0, Math.min(previous.tokens - previous.removed, inputTokens ?? previous.tokens) - cacheReadTokens);

  const unplanned = unplannedChange(history, reply, previous);
  if (unplanned) return { cause: "unplanned", ...unplanned, missedTokens };

  const { cacheTtlMs = Number.POSITIVE_INFINITY, minCachedTokens = USUAL_MIN_CACHED_TOKENS } = setupOf(history).model;
  const idleMs = reply.askedAt - previous.askedAt;
  const idle = `${Math.round(idleMs / 1000)} s`;
  const planned = previous.paidByParent ? undefined : previous.planned;
  const missed = missedTokens !== undefined && missedTokens > SLACK_TOKENS;
  // A reduction after the cache has expired costs nothing, so it is not the cause.
  if (idleMs > cacheTtlMs && missed && planned?.intact !== 0) {
    const text = `The cache lasts ${cacheTtlMs / 1000} s and lay unused for ${idle}.`;
    return { cause: "expiry", text, missedTokens };
  }
  if (planned) return { cause: planned.cause, text: planned.text ?? PLANNED[planned.cause], missedTokens };
  if (!missed) return undefined;
  if (cacheReadTokens === 0 && missedTokens < minCachedTokens) {
    return { cause: "too_short", text: "The request before was too short to be cached.", missedTokens };
  }
  const text = `The provider did not reuse all of the request sent ${idle} earlier.`;
  return { cause: "provider", text, missedTokens };
}

function unplannedChange(
  history: History,
  { trace }: Replied,
  { planned }: Previous,
): Pick<Miss, "text" | "firstChange"> | undefined {
  const { sent } = history;
  if (!trace || !sent || planned?.intact === 0) return undefined;
  if (trace.frame !== sent.frame) return { text: "The functions, the cache key or the response schema changed." };
  const index = trace.shared;
  if (index >= Math.min(sent.hashes.length, planned?.intact ?? sent.hashes.length)) return undefined;
  const message = buildPrompt(history).messages[index];
  const firstChange = { index, role: message?.role ?? "", excerpt: headOf(message?.text ?? "", EXCERPT_CHARS) };
  return { text: `Message ${index} differs from the one sent before, and no reduction accounts for it.`, firstChange };
}
