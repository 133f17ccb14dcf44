// People copy a schema out of a provider's request, an OpenAPI description or an old project. Read as JSON Schema,
// such a file would check less than it seems to, or nothing.
import type { JsonSchema } from "@cuebus/protocol";
import { isJsonObject } from "@cuebus/system";
import { isAnchored, mapSubschemas, type Node, setOf } from "./subschemas.ts";

/** What response formats and tool definitions call their schema. */
export const HOLDERS = setOf(
  "schema json_schema jsonSchema parameters parametersJsonSchema input_schema inputSchema output_schema outputSchema " +
    "responseSchema responseJsonSchema response_schema response_json_schema",
);
/** A field may well have one of these names, so they count only around another wrapper. */
const OUTER = setOf("response_format output_format output_config format text function");
const LABELS = setOf("type name title description strict $schema");
const WRAPPER_TYPES = setOf("json_schema json_object function custom");
const EXTRAS = /^(x-|cache_control$|annotations$|input_examples$|_meta$)/;

/** The JSON Schema that was meant. It takes linear time, and leaves what it does not understand to be refused. */
export function plainSchema(given: JsonSchema): JsonSchema {
  const schema = unwrapped(given) ?? given;
  const hasTuples = /\/(draft-0|2019-09)/.test(JSON.stringify(schema.$schema ?? ""));
  const rewrite = (node: Node): Node =>
    withNull(withoutOldForms(mapSubschemas(withRequired(node), rewrite), hasTuples));
  return rewrite(withType(schema)) as JsonSchema;
}

function unwrapped(node: Node): Node | undefined {
  const { type, ...untyped } = node;
  if (isAnchored(typeof type === "string" && WRAPPER_TYPES.has(type) ? untyped : node)) return undefined;
  const [held, ...others] = Object.entries(node).filter(
    ([key, value]) => !EXTRAS.test(key) && (!LABELS.has(key) || isJsonObject(value)),
  );
  if (!held) return type === "json_object" ? { type: "object" } : undefined;
  const [key, inner] = held;
  if (others.length > 0 || !isJsonObject(inner)) return undefined;
  const schema = HOLDERS.has(key) ? (unwrapped(inner) ?? inner) : OUTER.has(key) ? unwrapped(inner) : undefined;
  return schema && typeof node.description === "string" ? { description: node.description, ...schema } : schema;
}

/** With no type, `properties` would let any text pass as the result. */
function withType(root: Node): Node {
  const { properties, ...rest } = root;
  if (isAnchored(rest)) return root;
  const isObject = isJsonObject(properties) || Array.isArray(root.required);
  const isArray = isJsonObject(root.items) || Array.isArray(root.prefixItems);
  // Beside other keys, these may be the fields of an example.
  const isAllKnown = Object.keys(root).every((key) => ROOT_KEYWORDS.test(key));
  if (isObject === isArray || !(isAllKnown || isJsonObject(properties))) return root;
  return { type: isObject ? "object" : "array", ...root };
}

const ROOT_KEYWORDS = /^(\$|x-|title$|description$|definitions$|required$|items$)|(Items|Properties)$/;

/** Draft 3 and Swagger's parameters say `required: true` in the field itself. */
function withRequired(node: Node): Node {
  if (!isJsonObject(node.properties)) return node;
  const marked = Object.entries(node.properties).filter(([, field]) => Object(field).required === true);
  if (marked.length === 0) return node;
  const listed = Array.isArray(node.required) ? node.required : [];
  return { ...node, required: [...new Set([...listed, ...marked.map(([name]) => name)])] };
}

function withoutOldForms(node: Node, hasTuples: boolean): Node {
  if (!isAnchored(node) && !("$schema" in node) && !Array.isArray(node.items)) return node;
  const entries = Object.entries(node).flatMap(([key, value]): [string, unknown][] => {
    if (key === "required" && typeof value === "boolean") return [];
    // Gemini writes types in capitals.
    if (key === "type" && typeof value === "string") return value === "any" ? [] : [[key, value.toLowerCase()]];
    if (key === "id" && typeof value === "string") return hasTuples && !("$id" in node) ? [["$id", value]] : [];
    if (key === "divisibleBy") return [["multipleOf", value]];
    if (/^exclusiveM(in|ax)imum$/.test(key) && typeof value === "boolean") return [];
    if (key === "minimum" && node.exclusiveMinimum === true) return [["exclusiveMinimum", value]];
    if (key === "maximum" && node.exclusiveMaximum === true) return [["exclusiveMaximum", value]];
    if (hasTuples || !Array.isArray(node.items)) return [[key, value]];
    return [[key === "items" ? "prefixItems" : key === "additionalItems" ? "items" : key, value]];
  });
  return Object.fromEntries(entries);
}

/** OpenAPI 3.0's `nullable`. */
function withNull(node: Node): Node {
  const { nullable, ...rest } = node;
  if (typeof nullable !== "boolean") return node;
  if (!nullable || !isAnchored(rest)) return rest;
  if (["$ref", "const", "allOf", "anyOf", "oneOf", "not"].some((keyword) => keyword in rest)) {
    // References lead to these, so they stay where they are.
    const stays = ([key]: [string, unknown]): boolean => /^(\$(schema|id|defs)|definitions|components)$/.test(key);
    const moved = Object.fromEntries(Object.entries(rest).filter((entry) => !stays(entry)));
    return { ...Object.fromEntries(Object.entries(rest).filter(stays)), anyOf: [moved, { type: "null" }] };
  }
  if (rest.type !== undefined) rest.type = [...new Set([rest.type, "null"].flat())];
  if (Array.isArray(rest.enum)) rest.enum = [...new Set([...rest.enum, null])];
  return rest;
}
