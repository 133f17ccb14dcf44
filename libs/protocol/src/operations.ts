// A registered API's operation, as an agent with no shell calls it.
import { z } from "zod";

/** What a setup holds of one beside its name, description and schema. */
export const OperationRef = z.object({
  api: z.string(),
  operation: z.string(),
  /** As it was registered when the agent started. The registry judges each call anew. */
  writes: z.boolean(),
  /** Pairs of an argument's name in the schema and its true one, where a provider would refuse that. */
  renamed: z.array(z.tuple([z.string(), z.string()])).optional(),
});
export type OperationRef = z.infer<typeof OperationRef>;
