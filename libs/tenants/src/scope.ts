import { z } from "zod";

/** Each may do all that the one before may. */
export const Scope = z.enum(["read_only", "user", "operator"]);
export type Scope = z.infer<typeof Scope>;

export function covers(held: Scope, needed: Scope): boolean {
  return Scope.options.indexOf(held) >= Scope.options.indexOf(needed);
}
