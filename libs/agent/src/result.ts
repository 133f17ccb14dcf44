import type { Json, JsonSchema, Outcome } from "@cuebus/protocol";
import { compileSchema } from "@cuebus/task";
import { isNestedTooDeeply } from "./parse-call.ts";

/** The outcome that a result makes, or why it does not fit. `isText`: it is a whole reply, to be read as JSON. */
export function judgeResult(
  schema: JsonSchema | undefined,
  result: Json,
  isText = false,
): Extract<Outcome, { state: "completed" }> | { error: string } {
  if (!schema) return { state: "completed", text: typeof result === "string" ? result : JSON.stringify(result) };
  const check = compileSchema(schema);
  // `result` has no type in the function list, and some providers then pass any value as a string of JSON.
  const decoded = typeof result === "string" ? parseJson(result) : undefined;
  const readings = isText ? [decoded, result] : [result, decoded];
  const value = readings.find((reading) => reading !== undefined && check(reading) === undefined);
  if (value !== undefined) return { state: "completed", text: JSON.stringify(value), value };
  return { error: `The result does not fit the schema: ${check(decoded ?? result)}.` };
}

function parseJson(text: string): Json | undefined {
  try {
    const value: Json = JSON.parse(text);
    return isNestedTooDeeply(value) ? undefined : value;
  } catch {
    return undefined;
  }
}
