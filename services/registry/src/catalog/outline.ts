// Shapes as a model reads them: a line for each field, and an example with what is required.
import { numberFrom } from "@cuebus/system";
import type { Scalar, Shape } from "./catalog.ts";
import { flatten } from "./shapes.ts";
import { oneLine } from "./text.ts";

const SHOWN_KINDS = 12;
const MAX_WRAPPINGS = 3;
const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

type Shapes = Record<string, Shape>;

export interface Outline {
  lines: string[];
  /** Something was left out that a greater depth would show. */
  isCut: boolean;
}

export interface OutlineOptions {
  depth: number;
  maxLines: number;
  /** Fields that only a server sets are left out of arguments. */
  isInput: boolean;
  /** Of a field's description, and of its example. */
  wordsLength: number;
  maxChoices: number;
}

/** The named shapes that have been spelled out already are not again, so schemas that refer to each other end. */
export function outline(root: Shape, shapes: Shapes, options: OutlineOptions): Outline {
  const result: Outline = { lines: [], isCut: false };
  const shown = new Set<string>();

  function addChildren(shape: Shape, level: number, indent: string): void {
    const refs = new Set<string>();
    const holder = elementOf(shape, shapes, refs);
    const children = childrenOf(holder, shapes, options.isInput);
    if (children.length === 0) return;
    // The required fields of the arguments and of their body are shown, however many.
    const isTop = indent.length <= 4;
    if (level >= options.depth || (result.lines.length >= options.maxLines && !isTop)) {
      result.isCut = true;
      return;
    }
    const [name] = refs;
    if (name !== undefined && shown.has(name)) {
      result.lines.push(`${indent}(the fields of ${titleOf(name)}, as above)`);
      return;
    }
    if (name !== undefined) shown.add(name);
    for (const [index, { label, child, isChoice, isRequired }] of children.entries()) {
      if (result.lines.length >= options.maxLines && !(isRequired && isTop)) {
        result.isCut = true;
        const rest = children.slice(index).map((other) => other.label);
        result.lines.push(`${indent}and ${oneLine(rest.join(", "), 300)}`);
        return;
      }
      result.lines.push(`${indent}${label} ${describe(child, shapes, options)}`);
      result.isCut ||= (elementOf(child, shapes).choices?.length ?? 0) > options.maxChoices;
      // No call can be made without what a required field holds, so that costs no level.
      const isFree = (isChoice || (isRequired && level > 0)) && indent.length < 24;
      addChildren(child, isFree ? level : level + 1, `${indent}  `);
    }
  }

  addChildren(root, 0, "  ");
  return result;
}

interface Child {
  label: string;
  child: Shape;
  isChoice: boolean;
  isRequired: boolean;
}

function childrenOf({ fields = [], required = [], oneOf = [] }: Shape, shapes: Shapes, isInput: boolean): Child[] {
  const named = fields
    .filter(([, child]) => !(isInput && child.readOnly))
    .map(([name, child]) => {
      const isRequired = isInput && required.includes(name);
      return { label: oneLine(name, 100) + (isRequired ? "*" : ""), child, isChoice: false, isRequired };
    })
    .sort((a, b) => Number(b.isRequired) - Number(a.isRequired));
  const choices = oneOf.filter((choice) => elementOf(choice, shapes).fields?.length);
  return [...named, ...choices.map((child) => ({ label: "either", child, isChoice: true, isRequired: false }))];
}

/** The shape itself or, for a list or a map, that of what it holds. */
export function elementOf(shape: Shape, shapes: Shapes, refs = new Set<string>()): Shape {
  let flat = flatten(shape, shapes, refs);
  for (let level = 0; level < MAX_WRAPPINGS; level++) {
    const inner = flat.items ?? (flat.fields?.length ? undefined : flat.values);
    if (!inner) break;
    flat = flatten(inner, shapes, refs);
  }
  return flat;
}

function describe(shape: Shape, shapes: Shapes, { wordsLength, maxChoices, isInput }: OutlineOptions): string {
  const flat = flatten(shape, shapes);
  const { minimum, maximum, description } = flat;
  const sample = isInput && sampleOf(flat, shapes);
  const notes = [
    (minimum ?? maximum) !== undefined && `${minimum ?? ""}..${maximum ?? ""}`,
    flat.default !== undefined && `default ${JSON.stringify(typed(flat.default, flat.types))}`,
    sample && `e.g. ${oneLine(sample, wordsLength)}`,
  ].filter(Boolean);
  const facts = typeOf(flat, shapes, maxChoices) + (notes.length > 0 ? ` (${notes.join(", ")})` : "");
  return description ? `${facts}: ${oneLine(description, wordsLength)}` : facts;
}

/** The description's own example, where neither fields, choices nor a default tell what a value looks like. */
function sampleOf(flat: Shape, shapes: Shapes): string | undefined {
  const element = elementOf(flat, shapes);
  if (element.fields?.length || element.choices?.length || flat.default !== undefined) return undefined;
  const [text] = [flat, element].flatMap(({ sample, example, types }) => {
    const isText = example && typeof typed(example, types) === "string";
    return sample ?? (isText ? JSON.stringify(example) : []);
  });
  return text;
}

export function typeOf(shape: Shape, shapes: Shapes, maxChoices = SHOWN_KINDS, level = 0): string {
  const inner = (child: Shape): string => typeOf(child, shapes, maxChoices, level + 1);
  const { choices = [], format, items, values, oneOf = [], types = [], fields = [] } = flatten(shape, shapes);
  if (choices.length > 0) {
    const more = choices.length > maxChoices ? `|… (${choices.length} in all)` : "";
    const listed = choices.slice(0, maxChoices).map((choice) => JSON.stringify(typed(choice, types)));
    return listed.join("|") + more;
  }
  if (format === "binary") return "file";
  if (level > 2) return "any";
  if (items) return `list of ${inner(items)}`;
  if (fields.length > 0) return "object";
  if (oneOf.length > 0) return [...new Set(oneOf.slice(0, SHOWN_KINDS).map(inner))].join(" or ");
  if (values) return `map of ${inner(values)}`;
  const type = types.filter((name) => name !== "null").join(" or ") || "any";
  return format && type === "string" ? `string (${format})` : type;
}

/** The least value that fits and says something, with placeholders in capitals. The arguments as a whole have no name. */
export function exampleOf(shape: Shape, shapes: Shapes, name?: string, budget = { left: 60 }): unknown {
  const flat = flatten(shape, shapes);
  const { fields = [], required = [], oneOf = [], types = [], items } = flat;
  const given = flat.example ?? flat.default ?? flat.choices?.[0];
  if (flat.format === "binary") return { $file: "PATH" };
  const isScalar = !items && fields.length === 0 && !types.includes("object");
  if (isScalar && given !== undefined && given !== null && given !== "") return typed(given, types);
  if (budget.left-- <= 0) return "…";
  if (items || types.includes("array")) return items ? [exampleOf(items, shapes, name, budget)] : [];
  const needed = fields.filter(([field, child]) => required.includes(field) && !child.readOnly);
  if (needed.length === 0 && oneOf[0]) return exampleOf({ allOf: [{ fields }, oneOf[0]] }, shapes, name, budget);
  if (fields.length > 0 || types.includes("object")) {
    const shown = name === undefined ? needed : tellingFields(fields, needed, shapes);
    return Object.fromEntries(shown.map(([field, child]) => [field, exampleOf(child, shapes, field, budget)]));
  }
  const placeholder = (name ?? "value").toUpperCase();
  if (types.includes("string")) return placeholder;
  if (types.includes("integer") || types.includes("number")) return flat.minimum ?? 1;
  return types.includes("boolean") ? true : placeholder;
}

type Fields = NonNullable<Shape["fields"]>;

/** Many descriptions require nothing, though an upload needs its file and an empty object does nothing. */
function tellingFields(fields: Fields, needed: Fields, shapes: Shapes): Fields {
  const optional = fields.filter((field) => !needed.includes(field) && !field[1].readOnly);
  const first = (test: (element: Shape) => boolean) => optional.find(([, child]) => test(elementOf(child, shapes)));
  const isFile = ({ format }: Shape): boolean => format === "binary";
  const file = needed.some(([, child]) => isFile(elementOf(child, shapes))) ? undefined : first(isFile);
  if (file || needed.length > 0) return file ? [...needed, file] : needed;
  const plain =
    first(({ types }) => types?.includes("string") === true) ??
    first((element) => !element.fields?.length && !element.oneOf?.length);
  return plain ? [plain] : [];
}

function typed(value: Scalar, types: string[] = []): unknown {
  const isNumber = !types.includes("string") && types.some((type) => type === "integer" || type === "number");
  return isNumber && typeof value === "string" && JSON_NUMBER.test(value) ? numberFrom(value) : value;
}

function titleOf(ref: string): string {
  return oneLine(ref.slice(ref.lastIndexOf("/") + 1), 60);
}
