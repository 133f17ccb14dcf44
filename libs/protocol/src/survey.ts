// What a task's sandbox finds out for the brief of an agent that starts.
import { z } from "zod";

/** As git has it. */
export const Repository = z.object({
  /** Within the workspace, which is "". */
  folder: z.string(),
  /** Absent if HEAD is detached. */
  branch: z.string().optional(),
  /** Absent if there is none yet. */
  commit: z.object({ id: z.string(), subject: z.string() }).optional(),
  isShallow: z.boolean(),
  /** Absent if that could not be found out. `status` is the two letters of `git status --porcelain`. */
  uncommitted: z
    .object({ count: z.int(), first: z.array(z.object({ status: z.string(), path: z.string() })) })
    .optional(),
});
export type Repository = z.infer<typeof Repository>;

export const Survey = z.object({
  /** Those that git could read. */
  repositories: z.array(Repository),
  /** What it holds besides the stored files: folders, and `~` if the home has any. Absent if it did not open. */
  unstored: z.array(z.string()).optional(),
  /** What its next result would have begun with. */
  notices: z.array(z.string()),
});
export type Survey = z.infer<typeof Survey>;
