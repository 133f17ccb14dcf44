import { z } from "zod";
import { OperationRef } from "./operations.ts";

/** What it takes, besides its entry in `Setup.functions`, to make the descriptor of a function that is not built in. */
export const MadeFunction = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("tool"), name: z.string(), timeoutMs: z.int().positive(), readOnly: z.boolean() }),
  OperationRef.extend({ kind: z.literal("operation"), name: z.string() }),
  z.object({ kind: z.literal("read_back"), name: z.string() }),
]);
export type MadeFunction = z.infer<typeof MadeFunction>;
