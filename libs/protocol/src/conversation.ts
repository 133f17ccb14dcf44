import { z } from "zod";

/** A message of a conversation that took place outside the service. */
export const Turn = z.object({ role: z.enum(["user", "agent"]), text: z.string() });
export type Turn = z.infer<typeof Turn>;
