// Where a JSON Schema holds other schemas, in any draft.
import { isJsonObject } from "@cuebus/system";

export type Node = Record<string, unknown>;

export const setOf = (words: string): Set<string> => new Set(words.split(" "));

/** One schema, or a list of them. */
const IN_PLACE = setOf(
  "items prefixItems additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties " +
    "propertyNames allOf anyOf oneOf not if then else",
);
const BY_NAME = setOf("properties patternProperties dependentSchemas dependencies $defs definitions");

const ANCHORS = [...setOf("type $ref $dynamicRef $recursiveRef enum const allOf anyOf oneOf not if properties")];

/** It has a keyword that says what kind of value it takes, and so was written as a schema. */
export const isAnchored = (node: Node): boolean => ANCHORS.some((keyword) => keyword in node);

/** A copy in which `change` has replaced each schema that is directly below this one. */
export function mapSubschemas(node: Node, change: (schema: Node, path: string) => Node): Node {
  const one = (value: unknown, path: string): unknown => (isJsonObject(value) ? change(value, path) : value);
  const named = (map: Node, path: string): Node =>
    Object.fromEntries(Object.entries(map).map(([name, value]) => [name, one(value, `${path}/${name}`)]));
  const entries = Object.entries(node).map(([key, value]) => {
    if (BY_NAME.has(key) && isJsonObject(value)) return [key, named(value, key)];
    // Where OpenAPI keeps its definitions.
    if (key === "components" && isJsonObject(value) && isJsonObject(value.schemas)) {
      return [key, { ...value, schemas: named(value.schemas, "components/schemas") }];
    }
    if (!IN_PLACE.has(key)) return [key, value];
    return [key, Array.isArray(value) ? value.map((item, index) => one(item, `${key}/${index}`)) : one(value, key)];
  });
  return Object.fromEntries(entries);
}
