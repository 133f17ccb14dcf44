import type { Usage } from "@cuebus/protocol";
import { z } from "zod";
import { Bill, billedUsd, Count, knownCounts } from "../usage.ts";

export const ChatUsage = Bill.extend({
  prompt_tokens: Count,
  completion_tokens: Count,
  total_tokens: Count,
  prompt_tokens_details: z.object({ cached_tokens: Count, cache_write_tokens: Count }).nullish(),
  completion_tokens_details: z.object({ reasoning_tokens: Count }).nullish(),
  /** DeepSeek */
  prompt_cache_hit_tokens: Count,
  /** Kimi */
  cached_tokens: Count,
  /** Mistral */
  num_cached_tokens: Count,
  /** LiteLLM */
  cache_read_input_tokens: Count,
  cache_creation_input_tokens: Count,
  /** Only Groq has this, and Groq gives a cache count only when it is not zero. */
  queue_time: z.unknown().optional(),
});

export function usageOf(usage: z.infer<typeof ChatUsage>): Usage {
  // Zero is what some servers say when they do not count.
  const inputTokens = usage.prompt_tokens || undefined;
  const completion = inputTokens && usage.completion_tokens;
  return knownCounts({
    inputTokens,
    // Gemini and xAI count reasoning only in the total.
    outputTokens: completion && Math.max(completion, (usage.total_tokens ?? 0) - (inputTokens ?? 0)),
    cacheReadTokens:
      usage.prompt_tokens_details?.cached_tokens ??
      usage.prompt_cache_hit_tokens ??
      usage.cached_tokens ??
      usage.num_cached_tokens ??
      usage.cache_read_input_tokens ??
      (usage.queue_time === undefined ? undefined : 0),
    cacheWriteTokens: usage.prompt_tokens_details?.cache_write_tokens ?? usage.cache_creation_input_tokens,
    reasoningTokens: usage.completion_tokens_details?.reasoning_tokens,
    costUsd: billedUsd(usage),
  });
}
