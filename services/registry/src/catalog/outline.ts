// Shapes as a model reads them: a line for each field, and an example with what is required.
import { numberFrom } from "@cuebus/system";
import type { Scalar, Shape } from "./catalog.ts";
import { flatten } from "./shapes.ts";
import { oneLine } from "./text.ts";

const SHOWN_CHOICES = 12;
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
  wordsLength: number;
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
    if (level >= options.depth) {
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
      if (result.lines.length >= options.maxLines && !(isRequired && level < 2)) {
        result.isCut = true;
        const rest = children.slice(index).map((other) => other.label);
        result.lines.push(`${indent}and ${oneLine(rest.join(", "), 300)}`);
        return;
      }
      result.lines.push(`${indent}${label} ${describe(child, shapes, options.wordsLength)}`);
      addChildren(child, isChoice && indent.length < 24 ? level : level + 1, `${indent}  `);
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

/** The shape itself or, for a list, that of its items. */
export function elementOf(shape: Shape, shapes: Shapes, refs = new Set<string>()): Shape {
  const flat = flatten(shape, shapes, refs);
  return flat.items ? flatten(flat.items, shapes, refs) : flat;
}

function describe(shape: Shape, shapes: Shapes, wordsLength: number): string {
  const flat = flatten(shape, shapes);
  const { minimum, maximum, description } = flat;
  const notes = [
    (minimum ?? maximum) !== undefined && `${minimum ?? ""}..${maximum ?? ""}`,
    flat.default !== undefined && `default ${JSON.stringify(typed(flat.default, flat.types))}`,
  ].filter(Boolean);
  const facts = typeOf(flat, shapes) + (notes.length > 0 ? ` (${notes.join(", ")})` : "");
  return description ? `${facts}: ${oneLine(description, wordsLength)}` : facts;
}

export function typeOf(shape: Shape, shapes: Shapes, level = 0): string {
  const { choices = [], format, items, oneOf = [], types = [], fields = [] } = flatten(shape, shapes);
  if (choices.length > 0) {
    const more = choices.length > SHOWN_CHOICES ? `|… (${choices.length} in all)` : "";
    const listed = choices.slice(0, SHOWN_CHOICES).map((choice) => JSON.stringify(typed(choice, types)));
    return listed.join("|") + more;
  }
  if (format === "binary") return "file";
  if (level > 2) return "any";
  if (items) return `list of ${typeOf(items, shapes, level + 1)}`;
  if (fields.length > 0) return "object";
  if (oneOf.length > 0) {
    return [...new Set(oneOf.slice(0, SHOWN_CHOICES).map((choice) => typeOf(choice, shapes, level + 1)))].join(" or ");
  }
  const type = types.filter((name) => name !== "null").join(" or ") || "any";
  return format && type === "string" ? `string (${format})` : type;
}

/** The least value that fits, with placeholders in capitals. */
export function exampleOf(shape: Shape, shapes: Shapes, name = "value", budget = { left: 60 }): unknown {
  const flat = flatten(shape, shapes);
  const { fields = [], required = [], oneOf = [], types = [], items } = flat;
  const given = flat.example ?? flat.default ?? flat.choices?.[0];
  if (flat.format === "binary") return { $file: "PATH" };
  if (given !== undefined && given !== null && given !== "") return typed(given, types);
  if (budget.left-- <= 0) return "…";
  if (items || types.includes("array")) return items ? [exampleOf(items, shapes, name, budget)] : [];
  const needed = fields.filter(([field, child]) => required.includes(field) && !child.readOnly);
  if (needed.length === 0 && oneOf[0]) return exampleOf({ allOf: [{ fields }, oneOf[0]] }, shapes, name, budget);
  if (fields.length > 0 || types.includes("object")) {
    return Object.fromEntries(needed.map(([field, child]) => [field, exampleOf(child, shapes, field, budget)]));
  }
  if (types.includes("string")) return name.toUpperCase();
  if (types.includes("integer") || types.includes("number")) return flat.minimum ?? 1;
  return types.includes("boolean") ? true : name.toUpperCase();
}

function typed(value: Scalar, types: string[] = []): unknown {
  const isNumber = !types.includes("string") && types.some((type) => type === "integer" || type === "number");
  return isNumber && typeof value === "string" && JSON_NUMBER.test(value) ? numberFrom(value) : value;
}

function titleOf(ref: string): string {
  return oneLine(ref.slice(ref.lastIndexOf("/") + 1), 60);
}
