// What a server asks of a request. A dialect sets these when a task starts, and a mend changes one when the server
// refuses a request. An absent rule means the API's plain form.
import { z } from "zod";

export const RequestRules = z.object({
  /** No user message may follow a call's result, so a word of the assistant's goes between them. */
  noUserAfterResult: z.boolean().optional(),
  /** The name under which Chat Completions takes the output limit. */
  outputLimitField: z.enum(["max_tokens", "max_completion_tokens"]).optional(),
  /** Fields that the server refuses, which are left out wherever the request has them. */
  omit: z.array(z.string()).optional(),
});
export type RequestRules = z.infer<typeof RequestRules>;
