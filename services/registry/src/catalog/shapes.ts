// JSON Schemas become shapes here, for OpenAPI and MCP alike.
import { unescape as percentDecode } from "node:querystring";
import { isExactNumber, isJsonObject } from "@cuebus/system";
import type { Scalar, Shape } from "./catalog.ts";
import { oneLine } from "./text.ts";

const MAX_DEPTH = 24;
const MAX_CHOICES = 200;
const MAX_SAMPLE = { values: 40, length: 300 };

export type Path = (string | number)[];

export interface ShapeReader {
  /** The key of the shape that a reference stands for. */
  refer(reference: string, path: Path): string;
  /** The same, for a reference in place of a map of properties. */
  referToFields?(reference: string, path: Path): string;
}

/** Keywords of the wrong type are passed over: real descriptions have many, and none changes what is sent. */
export function shapeOf(schema: unknown, path: Path, reader: ShapeReader, depth = 0): Shape {
  if (!isJsonObject(schema) || depth > MAX_DEPTH) return {};
  const child = (value: unknown, ...steps: Path): Shape => shapeOf(value, [...path, ...steps], reader, depth + 1);
  const children = (keyword: string): Shape[] | undefined => {
    const list = schema[keyword];
    return Array.isArray(list) ? list.map((value, index) => child(value, keyword, index)) : undefined;
  };
  const { $ref, type, format, description, properties, required, items, examples, minimum, maximum } = schema;
  const { additionalProperties: values } = schema;
  const choices = "const" in schema ? [schema.const] : schema.enum;
  const isBinary = typeof schema.contentMediaType === "string" && schema.contentEncoding === undefined;
  const { fields, allOf: moreFields } = shapeOfFields(properties, [...path, "properties"], reader, depth);
  return {
    ref: typeof $ref === "string" ? reader.refer($ref, [...path, "$ref"]) : undefined,
    types: type === undefined ? undefined : strings([type].flat()).map((name) => oneLine(name, 20)),
    format: typeof format === "string" ? oneLine(format, 30) : isBinary ? "binary" : undefined,
    description: typeof description === "string" ? oneLine(description, 400) : undefined,
    choices: Array.isArray(choices) ? scalarsOf(choices.slice(0, MAX_CHOICES)) : undefined,
    default: scalarsOf([schema.default])[0],
    ...exampleIn(schema.example ?? (Array.isArray(examples) ? examples[0] : undefined)),
    minimum: [minimum].find(isBound),
    maximum: [maximum].find(isBound),
    readOnly: schema.readOnly === true || undefined,
    required: Array.isArray(required) ? strings(required.slice(0, 1_000)) : undefined,
    fields,
    items: isJsonObject(items) ? child(items, "items") : undefined,
    values: isJsonObject(values) ? child(values, "additionalProperties") : undefined,
    allOf: moreFields ? [...moreFields, ...(children("allOf") ?? [])] : children("allOf"),
    oneOf: children("oneOf") ?? children("anyOf"),
  };
}

export function exampleIn(given: unknown): Pick<Shape, "example" | "sample"> {
  if (given === undefined || given === null) return {};
  const [example] = scalarsOf([given]);
  if (example !== undefined) return { example };
  // YAML's aliases can make an example endless.
  let left = MAX_SAMPLE.values;
  function startOf(value: unknown): unknown {
    if (left-- <= 0) return "…";
    if (Array.isArray(value)) return value.slice(0, left + 1).map(startOf);
    if (!isJsonObject(value)) return typeof value === "string" ? oneLine(value, MAX_SAMPLE.length) : value;
    const entries = Object.entries(value).slice(0, left + 1);
    return Object.fromEntries(entries.map(([key, inner]) => [key, startOf(inner)]));
  }
  return { sample: oneLine(typeof given === "string" ? given : JSON.stringify(startOf(given)), MAX_SAMPLE.length) };
}

/** Of a map of properties. A `$ref` in it that is text refers to more of them, and any other is a property. */
export function shapeOfFields(properties: unknown, path: Path, reader: ShapeReader, depth = 0): Shape {
  if (!isJsonObject(properties)) return {};
  const { $ref } = properties;
  const ref = typeof $ref === "string" ? reader.referToFields?.($ref, [...path, "$ref"]) : undefined;
  const own = Object.entries(properties).filter(([name, value]) => name !== "$ref" || typeof value !== "string");
  return {
    fields: own.map(([name, value]) => [name, shapeOf(value, [...path, name], reader, depth + 1)]),
    allOf: ref === undefined ? undefined : [{ ref }],
  };
}

/** The steps of a JSON pointer in a URI's fragment. */
export function stepsOf(fragment: string): string[] {
  return percentDecode(fragment)
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const step of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, step)) return undefined;
    value = Reflect.get(value, step);
  }
  return value;
}

/** A shape with what it refers to and its `allOf` merged in. `refs` are those that were followed. */
export function flatten(shape: Shape, shapes: Record<string, Shape>, refs = new Set<string>()): Shape {
  const { ref, allOf = [], ...own } = shape;
  const referred = ref === undefined || refs.has(ref) || refs.size > 200 ? undefined : shapes[ref];
  if (ref !== undefined) refs.add(ref);
  const parts = [...(referred ? [referred] : []), ...allOf].map((part) => flatten(part, shapes, refs));
  const merged = [...parts, own].reduce(merge, {});
  // A value that may also be null is still one kind of value.
  const real = merged.oneOf?.filter((choice) => choice.types?.join() !== "null");
  if (real?.length !== 1 || !real[0]) return { ...merged, oneOf: real };
  return merge(flatten(real[0], shapes, refs), { ...merged, oneOf: undefined });
}

function merge(base: Shape, over: Shape): Shape {
  const defined = Object.fromEntries(Object.entries(over).filter(([, value]) => value !== undefined));
  const fields = [...new Map([...(base.fields ?? []), ...(over.fields ?? [])])];
  return { ...base, ...defined, fields, required: [...(base.required ?? []), ...(over.required ?? [])] };
}

function strings(values: unknown[]): string[] {
  return values.filter((value) => typeof value === "string");
}

/** A number that a double would change is kept as its digits, which help shows as a number again. */
export function scalarsOf(values: unknown[]): Scalar[] {
  return values.map((value) => (isExactNumber(value) ? value.rawJSON : value)).filter(isScalar);
}

function isScalar(value: unknown): value is Scalar {
  if (typeof value === "string") return value.length <= 200;
  return value === null || typeof value === "boolean" || Number.isFinite(value);
}

/** Generators write the limits of the number type itself, which tell nobody anything. */
function isBound(value: unknown): value is number {
  return typeof value === "number" && Math.abs(value) < 2 ** 31 - 1;
}
