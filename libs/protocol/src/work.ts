// What an agent in another program is asked to do.
import { z } from "zod";
import { Turn } from "./conversation.ts";
import { JsonSchema } from "./model.ts";

export const Work = z.object({
  agent: z.string(),
  servedBy: z.enum(["program", "a2a"]),
  instruction: z.string(),
  /** Of a root agent: what was said before the instruction. */
  history: z.array(Turn).optional(),
  /** The body of the agent's file. */
  instructions: z.string().optional(),
  /** Files and folders that exist. "" is the whole workspace. */
  files: z.array(z.string()),
  /** The sequence of the sandbox's record as of which they are given, so that every attempt gets the same. */
  filesAsOf: z.int().nonnegative(),
  outputSchema: JsonSchema.optional(),
  /** An agent above it may not write files, so those of the answer are dropped. */
  savesNoFiles: z.literal(true).optional(),
});
export type Work = z.infer<typeof Work>;

/** From the task's actor to the one that takes a piece of work to an A2A agent. Each can come twice. */
export const RemoteMessage = z.discriminatedUnion("type", [
  z.object({ type: z.literal("open"), requestId: z.string() }),
  /** For whatever reason. It may come without an `open`. */
  z.object({ type: z.literal("close"), requestId: z.string() }),
  /** A question that it has passed on from the agent. */
  z.object({ type: z.literal("answered"), requestId: z.string() }),
]);
export type RemoteMessage = z.infer<typeof RemoteMessage>;
