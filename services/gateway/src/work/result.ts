// What a copy hands in, checked while it can still be told what is wrong.
import type { ExternalAnswer, Json, JsonSchema } from "@cuebus/protocol";
import type * as api from "@cuebus/protocol/api";
import { headOf, MAX_NESTING, messageOf, nestsDeeper, parseExactJson } from "@cuebus/system";
import { type Asker, checkValues, jsonIn } from "@cuebus/task";
import { MAX_COMMENT_CHARS, MAX_TEXT_BYTES } from "../rpc/limits.ts";
import { invalid, limitBytes } from "../rpc/validate.ts";

export async function readResult(
  { result }: api.FinishWorkRequest,
  schema: JsonSchema | undefined,
  asker: Asker,
): Promise<Pick<ExternalAnswer, "outcome" | "text">> {
  if (!result) throw invalid("INVALID_FIELD", "Give one of text, value, value_json and error.");
  if (result.$case === "error") return { outcome: "error", text: headOf(result.value, MAX_COMMENT_CHARS) };
  const text = result.$case === "value" ? JSON.stringify(result.value ?? null) : result.value;
  limitBytes("A result", Buffer.byteLength(text), MAX_TEXT_BYTES);
  if (result.$case === "text" && !schema) return { outcome: "value", text };
  const readings = result.$case === "text" ? [jsonIn(text), text].filter((one) => one !== undefined) : [parse(text)];
  if (nestsDeeper(readings, MAX_NESTING)) throw invalid("INVALID_FIELD", "The result is nested too deeply.");
  if (!schema) return { outcome: "value", text: typeof readings[0] === "string" ? readings[0] : text };
  const fit = await checkValues(schema, readings, asker);
  if (Array.isArray(fit)) throw invalid("RESULT_DOES_NOT_FIT", `The result does not fit the schema: ${fit[0]}.`);
  return { outcome: "value", text: JSON.stringify(fit.value) };
}

function parse(json: string): Json {
  try {
    return parseExactJson(json) as Json;
  } catch (error) {
    throw invalid("INVALID_FIELD", `The result is not JSON: ${messageOf(error).toWellFormed()}`);
  }
}
