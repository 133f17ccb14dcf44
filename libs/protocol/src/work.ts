// What an agent in another program is asked to do.
import { z } from "zod";
import { JsonSchema } from "./model.ts";

export const Work = z.object({
  agent: z.string(),
  servedBy: z.enum(["program", "a2a"]),
  instruction: z.string(),
  files: z.array(z.string()),
  outputSchema: JsonSchema.optional(),
});
export type Work = z.infer<typeof Work>;
