// What passes between an agent and its sandbox.
import { z } from "zod";
import { Image } from "./model.ts";

/** The function's descriptor checks the arguments. */
export const SandboxCall = z.object({ name: z.string(), args: z.record(z.string(), z.unknown()) });
export type SandboxCall = z.infer<typeof SandboxCall>;

/** What a call returned, as the model sees it. */
export const CallResult = z.object({
  text: z.string(),
  /** The function failed, or the command did not exit with 0. */
  isError: z.boolean(),
  /** The whole output is already in the call's file in `../context`, and `text` is an excerpt or a notice. */
  offloaded: z.boolean().optional(),
  images: z.array(Image).optional(),
});
export type CallResult = z.infer<typeof CallResult>;

/** A file for `../context`. `name` is a plain file name. */
export const ContextFile = z.object({
  name: z.string().regex(/^\w[\w.-]{0,127}$/),
  text: z.string(),
  /** For an image. A sandbox service of 0.1.0 stores the base64 itself. */
  encoding: z.literal("base64").optional(),
});
export type ContextFile = z.infer<typeof ContextFile>;

/** A file of `../context` whose bytes an agent has put among the thread's blobs itself. */
export const OwnFile = z.object({
  name: ContextFile.shape.name,
  size: z.int().nonnegative(),
  digest: z.string(),
  chunks: z.array(z.string()),
  offset: z.int().nonnegative().optional(),
});
export type OwnFile = z.infer<typeof OwnFile>;
