import { parseWithBigInts, stringifyWithBigInts } from "./long-integers.ts";

export type JsonSchema = Record<string, unknown>;

/** A schema of zod 4.2 or later, or of another library that follows Standard Schema and Standard JSON Schema. */
export interface TypedSchema<Result> {
  "~standard": {
    validate(value: unknown): Validation<Result> | Promise<Validation<Result>>;
    jsonSchema: { input(options: { target: "draft-2020-12" }): JsonSchema };
  };
}

type Validation<Result> =
  | { value: Result; issues?: undefined }
  | { issues: readonly { message: string; path?: readonly (PropertyKey | { key: PropertyKey })[] | undefined }[] };

export type ResultSchema<Result> = TypedSchema<Result> | JsonSchema;

const isTyped = <Result>(schema: ResultSchema<Result>): schema is TypedSchema<Result> => "~standard" in schema;

/** A Struct has only doubles, so a schema with a longer number goes as text too. */
export function schemaFields(schema: ResultSchema<unknown>): { outputSchema: JsonSchema; outputSchemaJson?: string } {
  const plain = isTyped(schema) ? schema["~standard"].jsonSchema.input({ target: "draft-2020-12" }) : schema;
  const json = stringifyWithBigInts(plain);
  return { outputSchema: JSON.parse(json), ...(/[\d.]{16}/.test(json) && { outputSchemaJson: json }) };
}

/** The service has checked the JSON Schema. A typed schema adds its refinements, defaults and transforms. */
export async function applySchema<Result>(
  schema: ResultSchema<Result>,
  json: string,
): Promise<{ value: Result } | { fault: string }> {
  const value = parseWithBigInts(json);
  if (!isTyped(schema)) return { value: value as Result };
  let outcome = await schema["~standard"].validate(value);
  // A schema that wants a number gets one where that loses nothing, as of 10^18.
  const lossless = (digits: string) =>
    Number.isFinite(Number(digits)) && BigInt(Number(digits)) === BigInt(digits) ? Number(digits) : BigInt(digits);
  if (outcome.issues && /\d{16}/.test(json))
    outcome = await schema["~standard"].validate(parseWithBigInts(json, lossless));
  if (!outcome.issues) return { value: outcome.value };
  const faults = outcome.issues.map(({ message, path = [] }) => {
    const place = path.map((step) => String(typeof step === "object" ? step.key : step)).join(".");
    return place ? `${place}: ${message}` : message;
  });
  return { fault: faults.join("; ") };
}
