// The entries by which an agent gets past a provider that refuses it. Each holds the whole of its effect, so that a later
// version of our code builds the same request.
import { z } from "zod";
import { ModelSpec } from "./model.ts";

/** A change to how requests are written, for the rest of a history. */
export const Mend = z.object({
  /** One sentence for a person. */
  text: z.string(),
  /** Whether what the provider has cached is of no more use. */
  movesPrefix: z.boolean(),
  /** The same model, with other rules or limits. */
  model: ModelSpec.optional(),
  /** The reasoning of the steps so far is left out. */
  dropsReasoning: z.boolean().optional(),
  /** The prompt's images from `from` up to `to`, counted from 0, give way to a note. */
  dropsImages: z.object({ from: z.int().nonnegative(), to: z.int().positive(), note: z.string() }).optional(),
});
export type Mend = z.infer<typeof Mend>;

export const Mended = Mend.extend({ type: z.literal("mended") });
export type Mended = z.infer<typeof Mended>;

/** One of the setup's fallbacks takes the model's place, and the model goes to the end of that list. */
export const FellBack = z.object({
  type: z.literal("fell_back"),
  /** The fallback's place in the list. */
  index: z.int().nonnegative(),
  from: z.string(),
  to: z.string(),
  /** What was wrong with the model. */
  cause: z.string(),
  /** When the model may be worth another try. Absent if that takes a person. */
  returnsAt: z.number().optional(),
});
export type FellBack = z.infer<typeof FellBack>;
