import { DURATION_ADVICE, parseDuration } from "@cuebus/system";
import { z } from "zod";

/** A setting whose value is in milliseconds. */
export function duration(least: string, most: string, usual: string) {
  const [min = 0, max = 0] = [least, most].map(parseDuration);
  const range = `Give a duration from ${least} to ${most}`;
  return z
    .union([z.string(), z.number()], DURATION_ADVICE)
    .transform((given) => parseDuration(String(given)))
    .pipe(z.number(DURATION_ADVICE).min(min, range).max(max, range))
    .prefault(usual);
}
