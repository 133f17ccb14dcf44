// A request in JSON can hold numbers that protobuf's Struct and Value would round. They move to a field of text.
import type { DescMessage } from "@bufbuild/protobuf";
import { holdsLongNumber, isJsonObject } from "@cuebus/system";

/** By the field's full name: the field beside it that takes the same as JSON text. */
const AS_TEXT = new Map([
  ["cuebus.v1.TaskConfig.output_schema", "outputSchemaJson"],
  ["cuebus.v1.Part.data", "text"],
]);

export function withLongNumbersAsText(type: DescMessage | undefined, json: unknown): unknown {
  if (Array.isArray(json)) return json.map((item) => withLongNumbersAsText(type, item));
  if (!type || !isJsonObject(json)) return json;
  const hasText = Boolean(json.outputSchemaJson || json.output_schema_json);
  const entries = Object.entries(json).map(([key, value]) => {
    const field = type.fields.find(({ name, jsonName }) => key === name || key === jsonName);
    const textField = AS_TEXT.get(`${type.typeName}.${field?.name}`);
    if (textField && !hasText && holdsLongNumber(value)) return [textField, JSON.stringify(value)];
    return [key, withLongNumbersAsText(field?.message, value)];
  });
  return Object.fromEntries(entries);
}
