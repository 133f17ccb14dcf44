import { messageOf } from "@cuebus/system";
import { z } from "zod";
import { unconvertible } from "../errors.ts";

/** Reads one of a model's JSON files, and names the first thing in it that the converter cannot use. */
export function parseJson<T>(name: string, text: string, schema: z.ZodType<T>): T {
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    if (!issue) throw unconvertible(`${name} is not JSON (${messageOf(error)})`);
    throw unconvertible(`in ${name}, ${issue.path.join(".")}: ${issue.message}`);
  }
}
