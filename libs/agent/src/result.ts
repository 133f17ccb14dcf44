import type { Json, JsonSchema, Outcome } from "@cuebus/protocol";
import { type Asker, checkValues, jsonIn } from "@cuebus/task";

type Completed = Extract<Outcome, { state: "completed" }>;
export type Judgement = Completed | { error: string };

export const plainResult = (result: Json): Completed => ({
  state: "completed",
  text: typeof result === "string" ? result : JSON.stringify(result),
});

/** The outcome that a result makes, or why it does not fit. `isText`: it is a whole reply, to be read as JSON. */
export async function judgeResult(schema: JsonSchema, result: Json, asker: Asker, isText = false): Promise<Judgement> {
  // `result` has no type in the function list, and some providers then pass any value as a string of JSON.
  const decoded = typeof result === "string" ? jsonIn(result) : undefined;
  const readings = (isText ? [decoded, result] : [result, decoded]).filter((reading) => reading !== undefined);
  const fit = await checkValues(schema, readings, asker);
  if (!Array.isArray(fit)) return { state: "completed", text: JSON.stringify(fit.value), value: fit.value };
  return { error: `The result does not fit the schema: ${fit[readings.indexOf(decoded ?? result)]}.` };
}
