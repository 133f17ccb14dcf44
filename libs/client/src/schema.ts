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

export function jsonSchemaOf(schema: ResultSchema<unknown>): JsonSchema {
  return isTyped(schema) ? schema["~standard"].jsonSchema.input({ target: "draft-2020-12" }) : schema;
}

/** The service has checked the JSON Schema. A typed schema adds its refinements, defaults and transforms. */
export async function applySchema<Result>(
  schema: ResultSchema<Result>,
  value: unknown,
): Promise<{ value: Result } | { fault: string }> {
  if (!isTyped(schema)) return { value: value as Result };
  const outcome = await schema["~standard"].validate(value);
  if (!outcome.issues) return { value: outcome.value };
  const faults = outcome.issues.map(({ message, path = [] }) => {
    const place = path.map((step) => String(typeof step === "object" ? step.key : step)).join(".");
    return place ? `${place}: ${message}` : message;
  });
  return { fault: faults.join("; ") };
}
