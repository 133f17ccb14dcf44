import { JsonSchema } from "@cuebus/protocol";
import * as api from "@cuebus/protocol/api";
import { isJsonObject, isLongInteger, messageOf, nestsDeeper, parseExactJson } from "@cuebus/system";
import { plainSchema } from "@cuebus/task";
import { MAX_JSON_DEPTH, MAX_SCHEMA_BYTES } from "../rpc/limits.ts";
import { encodedBytes } from "../rpc/paging.ts";
import { invalid, limitBytes } from "../rpc/validate.ts";

const badSchema = (fault: string): Error => invalid("INVALID_SCHEMA", `The output schema ${fault}`);

/** The schema that the caller meant, in whichever field it came. Whether it is sound is for a job to say. */
export function readSchema({ outputSchema, outputSchemaJson }: api.TaskConfig): JsonSchema | undefined {
  const given = outputSchemaJson ? fromText(outputSchemaJson) : outputSchema;
  if (!given) return undefined;
  limitNesting(given);
  const schema = JsonSchema.safeParse(given).data;
  if (!schema) throw badSchema("holds a value that JSON does not have.");
  if (!outputSchemaJson) {
    const bytes = encodedBytes(api.TaskConfig, api.TaskConfig.fromPartial({ outputSchema }));
    limitBytes("config.output_schema", bytes, MAX_SCHEMA_BYTES);
    if (listsLongInteger(schema)) {
      throw badSchema("lists an integer past 2^53, which a Struct rounds. Send it as config.output_schema_json.");
    }
  }
  const plain = plainSchema(schema);
  limitNesting(plain);
  return plain;
}

function fromText(text: string): Record<string, unknown> {
  limitBytes("config.output_schema_json", Buffer.byteLength(text), MAX_SCHEMA_BYTES);
  let value: unknown;
  try {
    value = parseExactJson(text);
  } catch (error) {
    throw badSchema(`is not JSON: ${messageOf(error).toWellFormed()}`);
  }
  if (!isJsonObject(value)) throw badSchema("must be a JSON object.");
  return value;
}

function limitNesting(schema: object): void {
  if (!nestsDeeper(schema, MAX_JSON_DEPTH)) return;
  throw badSchema(`nests more than ${MAX_JSON_DEPTH} levels deep. Use $defs and $ref.`);
}

/** A bound that is a little off does no harm, but a rounded `const` or `enum` would demand the wrong id. */
function listsLongInteger(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(
    ([key, inner]) => (/^(const|enum)$/.test(key) && [inner].flat().some(isLongInteger)) || listsLongInteger(inner),
  );
}
