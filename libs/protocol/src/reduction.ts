// The entries that shorten a prompt, and so break its prefix. Each holds the very text that it puts into the prompt, so
// that a later version of our code builds the same bytes.
import { z } from "zod";

const count = z.int().nonnegative();

const reduction = {
  /** The steps that left the prompt, both included. Both are 0 if only user messages did. */
  fromStep: count,
  toStep: count,
  /** Where the originals are, as a path or a pattern in `../context`. */
  location: z.string(),
  tokensBefore: count,
  tokensAfter: count,
};

/** What replaces the parts of one step. A part that is absent stays as it was. */
export const CompactForm = z.object({
  step: count,
  text: z.string().optional(),
  /** In the order of the step's calls. */
  calls: z.array(z.object({ arguments: z.string().optional(), result: z.string().optional() })),
});
export type CompactForm = z.infer<typeof CompactForm>;

export const Compacted = z.object({
  type: z.literal("compacted"),
  trigger: z.enum(["economy", "cold_cache", "threshold", "window"]),
  /** Only for the steps whose text changes. All steps in the range lose their images. */
  forms: z.array(CompactForm),
  ...reduction,
});
export type Compacted = z.infer<typeof Compacted>;

/** A user message that outlives a summary. */
export const KeptWords = z.object({ source: z.enum(["brief", "task", "steer", "answer"]), text: z.string() });
export type KeptWords = z.infer<typeof KeptWords>;

export const Summarized = z.object({
  type: z.literal("summarized"),
  /** It replaces the earlier summary and this many of the steps and user messages after that. */
  covers: count,
  /** The messages that stand before the summary. */
  words: z.array(KeptWords),
  /** As it stands in the prompt. */
  text: z.string(),
  /** What the next summary starts from: the model's part of `text`, the files touched, and what did not fit. */
  notes: z.string(),
  touched: z.array(z.object({ path: z.string(), changed: z.boolean() })),
  wordsLeftOut: count,
  ...reduction,
});
export type Summarized = z.infer<typeof Summarized>;

/** A fingerprint of a request as it was sent, written as a difference from the request before. */
export const PromptTrace = z.object({
  /** The hash of all that precedes the messages: the functions, the cache key, a response schema. */
  frame: z.string(),
  /** How many leading messages are those of the last traced request. */
  shared: count,
  /** The hashes of the messages after those. */
  added: z.array(z.string()),
});
export type PromptTrace = z.infer<typeof PromptTrace>;
