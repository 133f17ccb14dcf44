import { z } from "zod";

/** Reads the real value, whether or not it was stored with a stand-in. This stays for as long as such journals do. */
export function behindStandIn<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((stored) => Object(stored).newer ?? stored, schema);
}
