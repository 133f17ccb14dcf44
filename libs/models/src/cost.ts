import type { Prices, Usage } from "@cuebus/protocol";

/** US dollars, or undefined if a price or a count that bears on the sum is unknown. */
export function costOf(usage: Usage, prices: Prices | undefined): number | undefined {
  if (!prices) return undefined;
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = usage;
  const rates = prices.tiers?.findLast((tier) => (inputTokens ?? 0) > tier.above) ?? prices;
  const { input, output, cacheRead = input, cacheWrite = input } = rates;
  // Cached tokens are among the input tokens, so they count only by how their price differs.
  const terms = [
    [inputTokens, input],
    [outputTokens, output],
    [cacheReadTokens, cacheRead - input],
    [cacheWriteTokens, cacheWrite - input],
  ] as const;
  let sum = 0;
  for (const [tokens, price] of terms) {
    if (price === 0) continue;
    if (tokens === undefined) return undefined;
    sum += tokens * price;
  }
  return Math.max(0, sum) / 1_000_000;
}
