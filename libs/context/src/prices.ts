import type { ModelSpec } from "@cuebus/protocol";

const USUAL_READ = 0.1;
const USUAL_BREAKPOINT_WRITE = 1.25;

/** What a token costs to read from the cache and to write to it, where an ordinary input token costs 1. */
export function cacheRatesOf({ prices, cache }: ModelSpec): { read: number; write: number } {
  const relative = (price: number | undefined) =>
    price !== undefined && prices?.input ? price / prices.input : undefined;
  return {
    read: relative(prices?.cacheRead) ?? USUAL_READ,
    // A listed write price of zero means no surcharge: the token is still paid for as input.
    write: Math.max(1, relative(prices?.cacheWrite) ?? (cache === "breakpoints" ? USUAL_BREAKPOINT_WRITE : 1)),
  };
}
