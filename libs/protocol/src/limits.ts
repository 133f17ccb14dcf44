import { z } from "zod";

/** For the whole tree of agents. Absent means no limit. */
export const Limits = z.object({
  steps: z.int().positive().optional(),
  tokens: z.int().positive().optional(),
  costUsd: z.number().positive().optional(),
  timeMs: z.int().positive().optional(),
});
export type Limits = z.infer<typeof Limits>;

const none = z.literal("none");

/** What a person asked for. `none` lifts a limit, and what is absent is left to the default. */
export const Budget = z.object({
  steps: Limits.shape.steps.or(none).optional(),
  tokens: Limits.shape.tokens.or(none).optional(),
  costUsd: Limits.shape.costUsd.or(none).optional(),
  timeMs: Limits.shape.timeMs.or(none).optional(),
});
export type Budget = z.infer<typeof Budget>;
