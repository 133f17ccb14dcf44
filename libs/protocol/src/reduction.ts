// The only entries that may break a prompt's prefix.
import { z } from "zod";

const count = z.int().nonnegative();

const reduction = {
  /** The steps that left the prompt, both included. */
  fromStep: count,
  toStep: count,
  /** Where the originals are, as a path or a pattern in `../context`. */
  location: z.string(),
  tokensBefore: count,
  tokensAfter: count,
};

export const Compacted = z.object({
  type: z.literal("compacted"),
  trigger: z.enum(["economy", "cold_cache", "threshold", "window"]),
  ...reduction,
});
export type Compacted = z.infer<typeof Compacted>;

export const Summarized = z.object({
  type: z.literal("summarized"),
  /** As it stands in the prompt. */
  text: z.string(),
  ...reduction,
});
export type Summarized = z.infer<typeof Summarized>;
