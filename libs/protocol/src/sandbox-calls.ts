// The arguments of the functions that run in the sandbox. The descriptions are read by the model at every step.
import { z } from "zod";
import { Image } from "./model.ts";

const path = z.string().min(1).describe("Relative, such as a.txt");
const search = z.object({ pattern: z.string().min(1), path: z.string().optional() });

export const SANDBOX_ARGUMENTS = {
  shell: z.object({ command: z.string().min(1), timeout_seconds: z.number().positive().optional() }),
  file_read: z.object({
    path,
    offset: z.int().nonnegative().optional().describe("First line, from 1"),
    limit: z.int().positive().optional().describe("Lines"),
    column: z.int().nonnegative().optional().describe("Where to resume within a long first line"),
  }),
  file_write: z.object({ path, content: z.string() }),
  file_edit: z.object({ path, old: z.string().min(1), new: z.string(), all: z.boolean().optional() }),
  glob: search,
  grep: search,
  browser: z.object({
    action: z.enum(["open", "read", "click", "type", "press", "back", "screenshot"]),
    url: z.string().optional(),
    ref: z.string().optional().describe("Element, such as e5"),
    text: z.string().optional().describe("What to type or select, or the key to press"),
  }),
};

export const SandboxCall = z.discriminatedUnion("name", [
  z.object({ name: z.literal("shell"), args: SANDBOX_ARGUMENTS.shell }),
  z.object({ name: z.literal("file_read"), args: SANDBOX_ARGUMENTS.file_read }),
  z.object({ name: z.literal("file_write"), args: SANDBOX_ARGUMENTS.file_write }),
  z.object({ name: z.literal("file_edit"), args: SANDBOX_ARGUMENTS.file_edit }),
  z.object({ name: z.literal("glob"), args: SANDBOX_ARGUMENTS.glob }),
  z.object({ name: z.literal("grep"), args: SANDBOX_ARGUMENTS.grep }),
  z.object({ name: z.literal("browser"), args: SANDBOX_ARGUMENTS.browser }),
]);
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

/** A text for `../context`. `name` is a plain file name. */
export const ContextFile = z.object({ name: z.string().regex(/^\w[\w.-]{0,127}$/), text: z.string() });
export type ContextFile = z.infer<typeof ContextFile>;
