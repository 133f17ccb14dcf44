import { z } from "zod";

export const RetentionSettings = z.object({
  retentionDays: z
    .number()
    .positive()
    .optional()
    .describe("Deletes each task this many days after it ended. By default tasks are kept until someone deletes them."),
});
export type RetentionSettings = z.infer<typeof RetentionSettings>;
