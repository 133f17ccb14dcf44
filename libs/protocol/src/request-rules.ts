// What a server asks of a request. A dialect sets these when a task starts, and a mend changes one when the server
// refuses a request. An absent rule means the API's plain form.
import { z } from "zod";

export const RequestRules = z.object({
  /** No user message may follow a call's result, so a word of the assistant's goes between them. */
  noUserAfterResult: z.boolean().optional(),
  /** Two user messages may not follow each other, so they are sent as one. */
  noUserAfterUser: z.boolean().optional(),
  /** There is no system role, so its text opens the first user message. */
  noSystemRole: z.boolean().optional(),
  /** The server takes none of its model's reasoning back. */
  noPastReasoning: z.boolean().optional(),
  /** The most images that one request may hold. Absent for the number that most providers take. */
  maxImages: z.int().positive().optional(),
  /** The name under which Chat Completions takes the output limit. */
  outputLimitField: z.enum(["max_tokens", "max_completion_tokens"]).optional(),
  /** Fields that the server refuses, which are left out wherever the request has them. */
  omit: z.array(z.string()).optional(),
});
export type RequestRules = z.infer<typeof RequestRules>;
