import type { Json, JsonSchema, Outcome } from "@cuebus/protocol";
import { nestsDeeper } from "@cuebus/system";
import { type Asker, checkValues } from "@cuebus/task";

type Completed = Extract<Outcome, { state: "completed" }>;
export type Judgement = Completed | { error: string };

export const plainResult = (result: Json): Completed => ({
  state: "completed",
  text: typeof result === "string" ? result : JSON.stringify(result),
});

/** The outcome that a result makes, or why it does not fit. `isText`: it is a whole reply, to be read as JSON. */
export async function judgeResult(schema: JsonSchema, result: Json, asker: Asker, isText = false): Promise<Judgement> {
  // `result` has no type in the function list, and some providers then pass any value as a string of JSON.
  const decoded = typeof result === "string" ? parseJson(result) : undefined;
  const readings = (isText ? [decoded, result] : [result, decoded]).filter((reading) => reading !== undefined);
  const fit = await checkValues(schema, readings, asker);
  if (typeof fit === "number") return { state: "completed", text: JSON.stringify(readings[fit]), value: readings[fit] };
  return { error: `The result does not fit the schema: ${fit[readings.indexOf(decoded ?? result)]}.` };
}

function parseJson(text: string): Json | undefined {
  try {
    const value: Json = JSON.parse(text);
    return nestsDeeper(value) ? undefined : value;
  } catch {
    return undefined;
  }
}
