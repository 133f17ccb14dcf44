// What an agent, and every agent below it, may do. Each level can only take away from the one above.
import { z } from "zod";

/** Each asks for more than the one before. */
export const ApprovalPolicy = z.enum(["never", "writes", "always"]);
export type ApprovalPolicy = z.infer<typeof ApprovalPolicy>;

const Names = z.array(z.string());

/** A list that is absent withholds nothing, and an empty one withholds all. */
export const Policy = z.object({
  functions: Names.optional(),
  /** `API` or `API.OPERATION`. */
  apis: Names.optional(),
  /** `HOST` or `*.DOMAIN`, either with `:PORT`. */
  hosts: Names.optional(),
  skills: Names.optional(),
  /** Those that it may delegate to. */
  agents: Names.optional(),
  /** The least that is asked, whatever the task says. */
  approve: ApprovalPolicy.optional(),
});
export type Policy = z.infer<typeof Policy>;
