// A shape as the JSON Schema of a function's arguments. One keyword that a provider refuses fails every request, so
// only those are used that all take: one `type`, `description`, `enum` of strings, `properties`, `required`, `items` and
// `anyOf`. The rest is said in words.
import type { JsonSchema } from "@cuebus/protocol";
import type { Shape } from "./catalog.ts";
import { flatten } from "./shapes.ts";
import { oneLine } from "./text.ts";

const MAX_KINDS = 12;
const MAX_NAME_CHARS = 200;
const SCALARS = ["string", "number", "integer", "boolean"];
/** These only say how wide a number is. */
const IDLE_FORMAT = /^(u?int\d*|float|double)$/;
const A_FILE = 'A file: {"$file":"PATH"}';

interface Detail {
  /** Levels of objects whose fields are spelled out. */
  depth: number;
  wordsLength: number;
  maxChoices: number;
  /** Of one object. Those that are required come first. */
  maxFields: number;
}

const level = (depth: number, wordsLength: number, maxChoices: number, maxFields = Infinity): Detail => ({
  depth,
  wordsLength,
  maxChoices,
  maxFields,
});

/** From the most that can be said. The arguments are one level, and a body's fields the second. */
const DETAILS = [
  level(8, 400, 100),
  level(8, 160, 30),
  level(4, 160, 30),
  level(3, 100, 20),
  level(2, 100, 20),
  level(2, 40, 12),
  level(2, 0, 12),
  level(2, 0, 0, 40),
  level(2, 0, 0, 15),
  level(1, 0, 0, 40),
  level(1, 0, 0, 15),
];

type Shapes = Record<string, Shape>;

class TooLarge extends Error {}

/** The most detail that fits `room` characters of JSON. It refers to nothing, and is an object with no choice of kinds at its top. */
export function schemaOf(input: Shape, shapes: Shapes, room: number): JsonSchema {
  const flat = flatten(input, shapes);
  const top = {
    types: ["object"],
    fields: fieldsOfAllKinds(flat, shapes),
    required: flat.required,
    values: flat.values,
  };
  for (const detail of DETAILS) {
    try {
      const schema = { type: "object", properties: {}, ...spell(top, shapes, detail, room) };
      if (JSON.stringify(schema).length <= room) return schema;
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
    }
  }
  return { type: "object", properties: {} };
}

function spell(root: Shape, shapes: Shapes, detail: Detail, room: number): JsonSchema {
  // No part takes under ten characters, so references cannot multiply the work past this.
  let partsLeft = room / 10;

  /** `within`: the named shapes around it. One that holds itself is spelled out once. */
  function visit(shape: Shape, depth: number, within: ReadonlySet<string>): JsonSchema {
    if (partsLeft-- <= 0) throw new TooLarge();
    const refs = new Set<string>();
    const flat = flatten(shape, shapes, refs);
    const [name] = refs;
    const isAgain = name !== undefined && within.has(name);
    const around = name === undefined ? within : new Set(within).add(name);
    const notes = notesOn(flat, detail);
    const schema = structureOf(flat, notes, isAgain, depth, (child, deeper) => visit(child, depth + deeper, around));
    const words = detail.wordsLength > 0 ? oneLine(flat.description, detail.wordsLength) : "";
    const said = notes.join("; ");
    const description = words && said ? `${words} (${said})` : words || said;
    return description ? { ...schema, description } : schema;
  }

  function structureOf(
    flat: Shape,
    notes: string[],
    isAgain: boolean,
    depth: number,
    inner: (child: Shape, deeper: number) => JsonSchema,
  ): JsonSchema {
    const { items, values, oneOf = [], choices = [] } = flat;
    const types = typesOf(flat);
    const [type] = types;
    if (flat.format === "binary") {
      notes.push(A_FILE);
      return { type: "object", properties: { $file: { type: "string" } } };
    }
    if (isAgain) {
      notes.push("of the same form as the one that holds it");
      return type === "array" ? { type, items: {} } : type ? { type } : {};
    }
    if (oneOf.length > 0 && !flat.fields?.length && !items && choices.length === 0) {
      const kinds = oneOf.slice(0, MAX_KINDS).map((kind) => inner({ allOf: [{ types: flat.types }, kind] }, 0));
      if (oneOf.length > MAX_KINDS) notes.push(`${oneOf.length - MAX_KINDS} more kinds are not shown`);
      return anyOf(oneOf.length > MAX_KINDS ? [...kinds, type ? inner({ types }, 0) : { type: "object" }] : kinds);
    }
    if (types.length > 1) {
      const { fields, required } = flat;
      return anyOf(types.map((one) => inner({ types: [one], items, values, fields, required }, 0)));
    }
    if (type === "array") return { type, items: items ? inner(items, 0) : {} };
    if (type === "object") return { type, ...fieldsOf(flat, notes, depth, inner) };
    const named = [...new Set(choices.filter((choice) => choice !== null))];
    const isEnum = type === "string" && named.every((choice) => typeof choice === "string" && choice !== "");
    if (named.length === 0) return type ? { type } : {};
    if (isEnum && named.length <= detail.maxChoices) return { type, enum: named };
    const listed = named.slice(0, detail.maxChoices).map((choice) => JSON.stringify(choice));
    if (listed.length > 0) notes.push(`${listed.length < named.length ? "such as" : "one of"} ${listed.join(", ")}`);
    return type ? { type } : {};
  }

  function fieldsOf(flat: Shape, notes: string[], depth: number, inner: (child: Shape, deeper: number) => JsonSchema) {
    const all = fieldsOfAllKinds(flat, shapes).filter(
      ([name, child]) => name.length <= MAX_NAME_CHARS && !child.readOnly,
    );
    const needed = new Set(flat.required);
    const isNeeded = ([name]: [string, Shape]): boolean => needed.has(name);
    if (all.length === 0) {
      const kind = flat.values && typesOf(flatten(flat.values, shapes)).join(" or ");
      if (kind) notes.push(`any keys, with values of the type ${kind}`);
      return {};
    }
    const ranked = [...all.filter(isNeeded), ...all.filter((field) => !isNeeded(field))];
    const shown = depth >= detail.depth ? [] : all.length > detail.maxFields ? ranked.slice(0, detail.maxFields) : all;
    const others = ranked.slice(shown.length).map(([name]) => name + (needed.has(name) ? " (required)" : ""));
    if (others.length > 0)
      notes.push(`${shown.length > 0 ? "also" : "with"} ${oneLine(others.join(", "), 200 + detail.wordsLength)}`);
    if (shown.length === 0) return {};
    const required = shown.filter(isNeeded).map(([name]) => name);
    const properties = Object.fromEntries(shown.map(([name, child]) => [name, inner(child, 1)]));
    return { properties, ...(required.length > 0 && { required }) };
  }

  return visit(root, 0, new Set());
}

/** Its own, and those of its kinds. The API judges which go together. */
function fieldsOfAllKinds({ fields = [], oneOf = [] }: Shape, shapes: Shapes): [string, Shape][] {
  const ofKinds = oneOf.slice(0, MAX_KINDS).flatMap((kind) => flatten(kind, shapes).fields ?? []);
  return [...new Map([...fields, ...ofKinds, ...fields])];
}

/** As it is declared, or else as its other keywords imply. */
function typesOf({ types = [], items, fields = [], values, choices = [] }: Shape): string[] {
  const known = [...new Set(types)].filter((type) => [...SCALARS, "array", "object"].includes(type));
  if (known.length > 0) return known;
  if (items) return ["array"];
  if (fields.length > 0 || values) return ["object"];
  return [...new Set(choices.filter((choice) => choice !== null).map((choice) => typeof choice))];
}

function anyOf(kinds: JsonSchema[]): JsonSchema {
  const distinct = [...new Map(kinds.map((kind) => [JSON.stringify(kind), kind])).values()];
  return distinct.length === 1 && distinct[0] ? distinct[0] : { anyOf: distinct };
}

function notesOn({ format, minimum, maximum, default: usual, sample }: Shape, { wordsLength }: Detail): string[] {
  if (wordsLength === 0) return [];
  return [
    format && format !== "binary" && !IDLE_FORMAT.test(format) && format,
    minimum !== undefined && `at least ${minimum}`,
    maximum !== undefined && `at most ${maximum}`,
    usual !== undefined && usual !== null && `default ${JSON.stringify(usual)}`,
    sample && wordsLength > 100 && `e.g. ${oneLine(sample, 100)}`,
  ].filter((note) => typeof note === "string");
}
