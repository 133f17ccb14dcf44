import { z } from "zod";

/** What it takes, besides its entry in `Setup.functions`, to make the descriptor of a function that is not built in. */
export const MadeFunction = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("tool"), name: z.string(), timeoutMs: z.int().positive(), readOnly: z.boolean() }),
]);
export type MadeFunction = z.infer<typeof MadeFunction>;
