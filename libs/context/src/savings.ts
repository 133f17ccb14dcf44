// What one model call was spared. Dollars come only from listed prices and reported counts, never from defaults.
import type { ModelSpec, Usage } from "@cuebus/protocol";
import type { Miss, Saving } from "./explanation.ts";

const MILLION = 1_000_000;

/** Unknown if any term is. */
export function addKnown(terms: (number | undefined)[]): number | undefined {
  return terms.reduce((total, term) => (total === undefined || term === undefined ? undefined : total + term), 0);
}

/** No tokens cost nothing, whatever the price. */
function dollars(tokens: number | undefined, price: number | undefined): number | undefined {
  if (tokens === 0) return 0;
  return tokens === undefined || price === undefined ? undefined : (tokens * price) / MILLION;
}

const less = (a: number | undefined, b: number | undefined) => (a === undefined || b === undefined ? undefined : a - b);

/** A prefix cache charges for a write as for any input. */
function writePriceOf({ prices, cache }: ModelSpec): number | undefined {
  if (prices?.cacheWrite !== undefined) return Math.max(prices.cacheWrite, prices.input);
  return cache === "prefix" ? prices?.input : undefined;
}

export function savedByCaching(model: ModelSpec, { cacheReadTokens, cacheWriteTokens }: Usage): Saving {
  const { prices } = model;
  if (!prices) return { tokens: cacheReadTokens };
  const discount = dollars(cacheReadTokens, less(prices.input, prices.cacheRead));
  const surcharge = less(writePriceOf(model), prices.input);
  return { tokens: cacheReadTokens, usd: less(discount, surcharge === 0 ? 0 : dollars(cacheWriteTokens, surcharge)) };
}

/** `removed` tokens would have been in this request: read from the cache, or written anew if it missed anyway. */
export function savedByRemoval(model: ModelSpec, usage: Usage, removed: number, miss: Miss | undefined): Saving {
  if (!model.prices) return { tokens: removed };
  if (removed > 0 && usage.cacheReadTokens === undefined) return { tokens: removed };
  const [read, write] = [model.prices.cacheRead, writePriceOf(model)];
  if (miss?.cause !== "compaction" && miss?.cause !== "summary") {
    return { tokens: removed, usd: dollars(removed, miss && miss.cause !== "provider" ? write : read) };
  }
  return { tokens: removed, usd: less(dollars(removed, read), dollars(miss.missedTokens, less(write, read))) };
}
