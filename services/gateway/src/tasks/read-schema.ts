import { JsonSchema } from "@cuebus/protocol";
import * as api from "@cuebus/protocol/api";
import { isJsonObject, isLongInteger, messageOf, nestsDeeper, parseExactJson } from "@cuebus/system";
import { plainSchema } from "@cuebus/task";
import { MAX_JSON_DEPTH, MAX_SCHEMA_BYTES } from "../rpc/limits.ts";
import { encodedBytes } from "../rpc/paging.ts";
import { invalid, limitBytes } from "../rpc/validate.ts";

/** What a schema is called in a sentence, and its field. That of its text ends in `_json` too. */
interface Source {
  what: string;
  field: string;
}

const badSchema = ({ what }: Source, fault: string): Error => invalid("INVALID_SCHEMA", `${what} ${fault}`);

export const readSchema = ({ outputSchema, outputSchemaJson }: api.TaskConfig): JsonSchema | undefined =>
  readSchemaIn({ what: "The output schema", field: "config.output_schema" }, outputSchema, outputSchemaJson);

/** The schema that the caller meant, in whichever field it came. Whether it is sound is for a job to say. */
export function readSchemaIn(
  source: Source,
  struct: api.TaskConfig["outputSchema"],
  text?: string,
): JsonSchema | undefined {
  const given = text ? fromText(source, text) : struct;
  if (!given) return undefined;
  limitNesting(source, given);
  const schema = JsonSchema.safeParse(given).data;
  if (!schema) throw badSchema(source, "holds a value that JSON does not have.");
  if (!text) {
    const bytes = encodedBytes(api.TaskConfig, api.TaskConfig.fromPartial({ outputSchema: struct }));
    limitBytes(source.field, bytes, MAX_SCHEMA_BYTES);
    if (listsLongInteger(schema)) {
      throw badSchema(source, `lists an integer past 2^53, which a Struct rounds. Send it as ${source.field}_json.`);
    }
  }
  const plain = plainSchema(schema);
  limitNesting(source, plain);
  return plain;
}

function fromText(source: Source, text: string): Record<string, unknown> {
  limitBytes(`${source.field}_json`, Buffer.byteLength(text), MAX_SCHEMA_BYTES);
  let value: unknown;
  try {
    value = parseExactJson(text);
  } catch (error) {
    throw badSchema(source, `is not JSON: ${messageOf(error).toWellFormed()}`);
  }
  if (!isJsonObject(value)) throw badSchema(source, "must be a JSON object.");
  return value;
}

function limitNesting(source: Source, schema: object): void {
  if (!nestsDeeper(schema, MAX_JSON_DEPTH)) return;
  throw badSchema(source, `nests more than ${MAX_JSON_DEPTH} levels deep. Use $defs and $ref.`);
}

/** A bound that is a little off does no harm, but a rounded `const` or `enum` would demand the wrong id. */
function listsLongInteger(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(
    ([key, inner]) => (/^(const|enum)$/.test(key) && [inner].flat().some(isLongInteger)) || listsLongInteger(inner),
  );
}
