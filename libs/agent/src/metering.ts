import { costOf } from "@cuebus/models";
import type { ModelSpec, Usage } from "@cuebus/protocol";

/** Where only cache counts are missing, a budget counts the call as if nothing was cached. */
export function assumedCost(usage: Usage, { prices }: ModelSpec): { assumedUsd?: number } {
  const assumedUsd = costOf(
    { ...usage, cacheReadTokens: usage.cacheReadTokens ?? 0, cacheWriteTokens: usage.cacheWriteTokens ?? 0 },
    prices,
  );
  return usage.costUsd === undefined && assumedUsd !== undefined ? { assumedUsd } : {};
}
