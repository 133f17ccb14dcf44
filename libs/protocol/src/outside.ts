// What a command may do beyond its sandbox, and what it did.
import { z } from "zod";

export const Permission = z.object({
  /** `host`: connect to it. `host_write`: write to a host that is registered with a credential. */
  kind: z.enum(["host", "host_write", "operation"]),
  /** `HOST` or `HOST:PORT` in lower case, or `API.OPERATION`. */
  target: z.string(),
  /** The task's terms would let it through, but the agent's approval floor leaves it to a person. */
  byFloor: z.literal(true).optional(),
});
export type Permission = z.infer<typeof Permission>;

/** A permission for lack of which something was refused. `detail` says what was tried, for the person who decides. */
export const Need = Permission.extend({ detail: z.string() });
export type Need = z.infer<typeof Need>;

/** What an agent learns with a call's result. `writes` names those that went through, so that it repeats none. */
export const OutsideReport = z.object({ needs: z.array(Need), writes: z.array(z.string()) });
export type OutsideReport = z.infer<typeof OutsideReport>;

/** One attempt to reach the outside. It holds no body, query or header. */
export const OutsideCall = z.object({
  /** The agent and its call, where one is known to have caused it. A background process has none. */
  agent: z.string().optional(),
  callId: z.string().optional(),
  /** `tunnel`: a connection whose content cannot be seen. */
  kind: z.enum(["api", "http", "tunnel"]),
  /** `API.OPERATION`, or `HOST:PORT`. */
  target: z.string(),
  method: z.string().optional(),
  path: z.string().optional(),
  writes: z.boolean().optional(),
  outcome: z.enum(["done", "refused", "failed"]),
  /** The HTTP status, if there was one. */
  status: z.int().optional(),
  /** Why it was refused or failed: a stable upper-case name, and the cause in words. */
  reason: z.string().optional(),
  text: z.string().optional(),
});
export type OutsideCall = z.infer<typeof OutsideCall>;
