// A limit is a promise, so what a provider leaves unreported must not pass for free.
import { costOf } from "@cuebus/models";
import type { Limits, ModelSpec, Usage } from "@cuebus/protocol";
import type { Spending } from "@cuebus/task";

export function assumedCost(usage: Usage, { prices }: ModelSpec): { assumedUsd?: number } {
  const assumedUsd = costOf(
    { ...usage, cacheReadTokens: usage.cacheReadTokens ?? 0, cacheWriteTokens: usage.cacheWriteTokens ?? 0 },
    prices,
  );
  return usage.costUsd === undefined && assumedUsd !== undefined ? { assumedUsd } : {};
}

export function limitThatCannotBeKept(
  { costUsd, tokens }: Limits,
  { incomplete }: Spending,
  { name, prices }: ModelSpec,
): { reason: string; text: string } | undefined {
  if (costUsd !== undefined && !prices) {
    const text = `The price of ${name} is not known, so a cost limit cannot be kept. Configure its price, or limit tokens instead.`;
    return { reason: "PRICE_UNKNOWN", text };
  }
  if ((costUsd ?? tokens) === undefined || !(incomplete.has("inputTokens") || incomplete.has("outputTokens")))
    return undefined;
  const text = `The server of ${name} reports no token counts, so a limit on tokens or cost cannot be kept. Limit steps or time instead.`;
  return { reason: "USAGE_UNKNOWN", text };
}
