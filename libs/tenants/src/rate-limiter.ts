const MINUTE_MS = 60_000;

/** A token bucket for each name, which holds a minute's worth. */
export class RateLimiter {
  readonly #buckets = new Map<string, { tokens: number; at: number }>();

  /** Takes a token and returns 0, or returns how many milliseconds it is until there is one. */
  take(name: string, perMinute: number, now: number): number {
    const { tokens: before, at } = this.#buckets.get(name) ?? { tokens: perMinute, at: now };
    const tokens = Math.min(perMinute, before + ((now - at) * perMinute) / MINUTE_MS);
    this.#buckets.set(name, { tokens: tokens >= 1 ? tokens - 1 : tokens, at: now });
    return tokens >= 1 ? 0 : Math.ceil(((1 - tokens) * MINUTE_MS) / perMinute);
  }
}
