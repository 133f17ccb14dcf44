import { estimateMessage } from "@cuebus/context";
import { costOf, type ModelError } from "@cuebus/models";
import type { ModelSpec, Prompt, Usage } from "@cuebus/protocol";

/** Where only cache counts are missing, a budget counts the call as if nothing was cached. */
export function assumedCost(usage: Usage, { prices }: ModelSpec): { assumedUsd?: number } {
  const assumedUsd = costOf(
    { ...usage, cacheReadTokens: usage.cacheReadTokens ?? 0, cacheWriteTokens: usage.cacheWriteTokens ?? 0 },
    prices,
  );
  return usage.costUsd === undefined && assumedUsd !== undefined ? { assumedUsd } : {};
}

const CHARS_PER_TOKEN = 4;

export interface Attempt {
  prompt: Prompt;
  /** Characters, so far. */
  written: number;
}

export type LostCall = { tokens: number; assumedUsd?: number };

/** A call that the model had begun to answer, or that was cut short, is not free. A refusal is. */
export function lostCall(
  { wasCutShort }: ModelError,
  { prompt, written }: Attempt,
  model: ModelSpec,
): LostCall | undefined {
  if (written === 0 && !wasCutShort) return undefined;
  const inputTokens = prompt.messages.reduce((sum, message) => sum + estimateMessage(message), 0);
  const outputTokens = Math.ceil(written / CHARS_PER_TOKEN);
  return { tokens: inputTokens + outputTokens, ...assumedCost({ inputTokens, outputTokens }, model) };
}
