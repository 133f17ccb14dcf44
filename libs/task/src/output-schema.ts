// A schema comes from a caller or a model, and can make a check as costly as it likes. So each check is a job.
import type { Json, JsonSchema } from "@cuebus/protocol";
import { asJob, CuebusError, type JobOptions, parseExactJson } from "@cuebus/system";
import type { faultOf, fitOf } from "./schema/validator.ts";

const VALIDATOR = new URL("schema/validator.ts", import.meta.url);
const runFault = asJob<typeof faultOf>(VALIDATOR, "faultOf");
const runFit = asJob<typeof fitOf>(VALIDATOR, "fitOf");

export type Asker = Pick<JobOptions, "caller" | "signal">;

/** JSON Schema 2020-12, or draft 7 or 2019-09 if `$schema` says so. Says why it cannot be used, or nothing if it can. */
export async function checkSchema(
  schema: JsonSchema,
  asker: Asker,
  what = "The output schema",
): Promise<string | undefined> {
  const text = JSON.stringify(schema);
  const refuse = (excess: string) => tooCostly(`${what} is too complex: reading it ${excess}.`);
  return runFault({ ...asker, limit: limitFor(text), refuse }, text, what).catch(refusalOf);
}

/** The first of the values that fits, as it was meant, or else why each does not. The schema has passed `checkSchema`. */
export async function checkValues(
  schema: JsonSchema,
  values: unknown[],
  asker: Asker,
  name = "result",
): Promise<{ value: Json } | string[]> {
  const [text, json] = [JSON.stringify(schema), JSON.stringify(values)];
  const refuse = (excess: string) => tooCostly(`it could not be checked, since that ${excess}`);
  const fit = await runFit({ ...asker, limit: limitFor(text, json), refuse }, text, json, name).catch((error) => {
    const refusal = refusalOf(error);
    return values.map(() => refusal);
  });
  return Array.isArray(fit) ? fit : { value: parseExactJson(fit) as Json };
}

function limitFor(schema: string, values = ""): JobOptions["limit"] {
  return { cpuMs: Math.min(1_000 + (30 * schema.length + values.length) / 1_024, 20_000), memoryMb: 512 };
}

const tooCostly = (text: string): CuebusError => new CuebusError("too_large", "TOO_COSTLY", text);

function refusalOf(error: unknown): string {
  if (error instanceof CuebusError && error.reason === "TOO_COSTLY") return error.message;
  throw error;
}
