// JSON Schema ignores a keyword that it does not know. So a slip, or a file that is no schema at all, passes any result.
import { headOf, isJsonObject } from "@cuebus/system";
import { distance } from "fastest-levenshtein";
import { HOLDERS } from "./plain-schema.ts";
import { isAnchored, mapSubschemas, type Node, setOf } from "./subschemas.ts";

const CHECKS = setOf(
  "type enum const $ref allOf anyOf oneOf properties patternProperties additionalProperties unevaluatedProperties " +
    "propertyNames required dependentRequired dependentSchemas minProperties maxProperties items prefixItems " +
    "unevaluatedItems contains minContains maxContains minItems maxItems uniqueItems minLength maxLength pattern " +
    "format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf nullable",
);
/** What other ways of describing data call the same things. */
const ELSEWHERE = new Map(
  Object.entries({
    ...{ min: "minimum", minvalue: "minimum", ge: "minimum", gte: "minimum", gt: "exclusiveMinimum" },
    ...{ max: "maximum", maxvalue: "maximum", le: "maximum", lte: "maximum", lt: "exclusiveMaximum" },
    ...{ minlen: "minLength", maxlen: "maxLength", regex: "pattern", regexp: "pattern", unique: "uniqueItems" },
    ...{ fields: "properties", props: "properties", property: "properties", requiredfields: "required" },
    ...{ choices: "enum", allowedvalues: "enum", elements: "items", extends: "allOf", disallow: "not" },
  }),
);
/** Annotations that are in wide use. */
const HARMLESS = /^(x-|(example|externalDocs|xml|discriminator|markdownDescription|components)$)/i;
const TYPES = setOf("string number integer boolean object array null");
const FORMATS = ["date-time", "date", "time", "email", "uri", "uuid", "hostname", "ipv4", "ipv6"];

const bare = (word: string): string => word.toLowerCase().replace(/[^a-z\d]/g, "");
const quoted = (word: string): string => JSON.stringify(headOf(word, 60));

/** Why a schema checks less than its author thinks. `isKeyword` knows those of its draft. Other annotations may stay. */
export function mistakeIn(root: Node, isKeyword: (key: string) => boolean): string | undefined {
  const text = JSON.stringify(root);
  let found = checksNothing(root);
  function visit(node: Node, path: string): Node {
    const isReferredTo = (key: string): boolean => text.includes(`"#${path}/${key}`);
    const unknown = Object.keys(node).filter((key) => !isKeyword(key) && !HARMLESS.test(key) && !isReferredTo(key));
    const mistake = found ?? noSchema(node, unknown, path === "") ?? misspelling(node, unknown);
    found ??= mistake && `${path && `At ${headOf(path, 200)}: `}${mistake}`;
    return found ? node : mapSubschemas(node, (inner, step) => visit(inner, `${path}/${step}`));
  }
  visit(root, "");
  return found;
}

function checksNothing(root: Node): string | undefined {
  if (Object.keys(root).some((key) => CHECKS.has(key)) || isAnchored(root)) return undefined;
  const example = ["example", "examples"].find((key) => key in root);
  if (example)
    return `${quoted(example)} is not checked. Describe the result, as in {"type": "object", "properties": {…}}.`;
  const places = {
    $defs: root.$defs,
    definitions: root.definitions,
    "components/schemas": Object(root.components).schemas,
  };
  const [place, definitions] = Object.entries(places).find(([, held]) => isJsonObject(held)) ?? [];
  const [name = "NAME"] = Object.keys(definitions ?? {});
  return (
    place && `It has definitions, and uses none. Name the result's, as in "$ref": ${quoted(`#/${place}/${name}`)}.`
  );
}

function noSchema(node: Node, unknown: string[], isRoot: boolean): string | undefined {
  const held = unknown.filter((key) => HOLDERS.has(key) && isJsonObject(node[key]));
  if (held.length > 0 && !node.properties) {
    return `${held.map(quoted).join(" and ")} would be ignored. Give the result's schema alone, with nothing around it.`;
  }
  const isOpen = !isAnchored(node) || (node.type === "object" && !node.properties);
  const field = unknown.find((key) => !meantBy(key) && describesField(node[key], isOpen));
  if (field) {
    return `${quoted(field)} is no keyword. Fields go under "properties", as in {"type": "object", "properties": {${quoted(field)}: {"type": "string"}}, "required": [${quoted(field)}]}.`;
  }
  const [first] = unknown;
  // Below the root, a described field that takes anything may carry any annotation.
  const isDeliberate = !isRoot && Object.keys(node).length > unknown.length;
  if (first === undefined || isAnchored(node) || isDeliberate || unknown.every(meantBy)) return undefined;
  return `${quoted(first)} is no keyword, and there is no "type". If this is an example of a result, describe it instead, as in {"type": "object", "properties": {…}}.`;
}

function describesField(value: unknown, isOpen: boolean): boolean {
  const isType = (name: unknown): boolean => typeof name === "string" && TYPES.has(name);
  return isJsonObject(value) ? [value.type].flat().some(isType) || "$ref" in value : isOpen && isType(value);
}

function misspelling(node: Node, unknown: string[]): string | undefined {
  for (const key of unknown) {
    if (CHECKS.has(key)) return `${quoted(key)} is not in the draft that "$schema" names. Leave "$schema" out.`;
    const meant = meantBy(key);
    if (meant && !(meant in node) && wouldCheck(meant, node))
      return `${quoted(key)} is no keyword. Write "${meant}", or begin an annotation with "x-".`;
  }
  if (Array.isArray(node.enum) && node.enum.length === 0) return '"enum" is empty, so nothing would fit.';
  const { format } = node;
  const meant = typeof format === "string" && FORMATS.find((known) => known !== format && bare(known) === bare(format));
  return meant ? `${quoted(String(format))} is no format. Write "${meant}".` : undefined;
}

/** A text that is `unique`, or a typed field with a `ref`, has an annotation about something else. */
function wouldCheck(keyword: string, { type }: Node): boolean {
  if (type === undefined) return true;
  return keyword === "uniqueItems" ? [type].flat().includes("array") : keyword !== "$ref" || type === "object";
}

function meantBy(key: string): string | undefined {
  const word = bare(headOf(key, 40));
  const sorted = (text: string): string => [...text].sort().join("");
  const slips = (keyword: string): number => {
    const edits = distance(word, bare(keyword));
    // Two letters that changed places are one slip.
    return edits === 2 && sorted(word) === sorted(bare(keyword)) ? 1 : edits;
  };
  const allowed = word.length >= 9 ? 2 : word.length >= 4 ? 1 : 0;
  const near = [...CHECKS].filter((keyword) => slips(keyword) <= allowed).sort((a, b) => slips(a) - slips(b));
  return ELSEWHERE.get(word) ?? near[0];
}
