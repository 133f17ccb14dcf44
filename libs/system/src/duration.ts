const UNIT_SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3_600, d: 86_400 };
const TERM = /(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)\s*/g;

export const DURATION_ADVICE = "Give a duration such as 90s, 15m, 1h30m or 2d";

/** In milliseconds. A bare number counts seconds. */
export function parseDuration(given: string): number | undefined {
  const text = given.trim().replace(/^[\d.]+$/, "$&s");
  if (!text || text.replace(TERM, "")) return undefined;
  const terms = [...text.matchAll(TERM)].map(([, amount, unit = ""]) => Number(amount) * (UNIT_SECONDS[unit] ?? 0));
  return Math.round(1000 * terms.reduce((sum, seconds) => sum + seconds));
}
