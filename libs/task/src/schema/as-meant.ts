// Models quote numbers, give a list as its JSON text, and write null for what they leave out. Where the schema leaves
// such a value one meaning, it gets that meaning. This judges nothing: what it returns has yet to be validated.
import { isExactNumber, isJsonObject, nestsDeeper, parseExactJson } from "@cuebus/system";

type Node = Record<string, unknown>;
/** A value fits if it fits every node of any one of these. */
type Choices = Node[][];

const ANYTHING: Choices = [[]];
const MAX_CHOICES = 256;
const MAX_ENCODINGS = 3;

/** Changes only what cannot fit as it is. So wherever the schema takes a string, a string stays. */
export function asMeant(value: unknown, schema: unknown): unknown {
  const choicesOf = expander(schema);

  function read(given: unknown, choices: Choices): unknown {
    const meant = decoded(given, choices);
    const open = choices.filter((nodes) => mayFit(meant, nodes));
    const within = (pick: (node: Node) => unknown): Choices =>
      open.length > MAX_CHOICES ? ANYTHING : open.flatMap((nodes) => allOf(nodes.map((node) => choicesOf(pick(node)))));
    if (Array.isArray(meant)) return meant.map((item, index) => read(item, within(itemAt(index))));
    if (!isJsonObject(meant)) return meant;
    const fields = Object.entries(meant).flatMap(([name, field]) => {
      const inner = within(fieldNamed(name));
      const isLeftOut = field === null && !takes(inner, "null") && isOptional(name, open.flat());
      return isLeftOut ? [] : [[name, read(field, inner)]];
    });
    return Object.fromEntries(fields);
  }

  return read(value, choicesOf(schema));
}

/** What a text says as JSON, if it is JSON and not nested too deep. */
export function jsonIn(text: string): unknown {
  try {
    const value = parseExactJson(text);
    return nestsDeeper(value) ? undefined : value;
  } catch {
    return undefined;
  }
}

function decoded(given: unknown, choices: Choices): unknown {
  if (typeof given !== "string" || takes(choices, "string")) return given;
  let value: unknown = given;
  for (let times = 0; times < MAX_ENCODINGS && typeof value === "string"; times++) {
    value = jsonIn(/^(true|false)$/i.test(value) ? value.toLowerCase() : value);
  }
  return value !== undefined && takes(choices, kindOf(value)) ? value : given;
}

const kindOf = (value: unknown): string =>
  value === null ? "null" : Array.isArray(value) ? "array" : isExactNumber(value) ? "number" : typeof value;

const takes = (choices: Choices, kind: string): boolean =>
  choices.some((nodes) => nodes.every((node) => admits(node, kind)));

function admits(node: Node, kind: string): boolean {
  const listed = "const" in node ? [node.const] : node.enum;
  if (Array.isArray(listed) && !listed.some((value) => kindOf(value) === kind)) return false;
  if (node.type === undefined || (kind === "null" && node.nullable === true)) return true;
  return [node.type].flat().some((type) => (type === "integer" ? "number" : type) === kind);
}

/** Tells the members of a union apart, by their type, the fields that they require and their tags. */
function mayFit(value: unknown, nodes: Node[]): boolean {
  if (!nodes.every((node) => admits(node, kindOf(value)))) return false;
  if (!isJsonObject(value)) return true;
  return nodes.every((node) =>
    listOf(node.required).every((name) => {
      const tag = Object(fieldNamed(String(name))(node)).const;
      return Object.hasOwn(value, String(name)) && (typeof tag !== "string" || tag === value[String(name)]);
    }),
  );
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const declares = ({ properties }: Node, name: string): boolean => Object.hasOwn(Object(properties), name);

const isOptional = (name: string, nodes: Node[]): boolean =>
  nodes.some((node) => declares(node, name)) && !nodes.some(({ required }) => listOf(required).includes(name));

const fieldNamed = (name: string) => (node: Node) => {
  if (declares(node, name)) return Object(node.properties)[name];
  return node.patternProperties ? true : node.additionalProperties;
};

const itemAt = (index: number) => (node: Node) =>
  Array.isArray(node.items)
    ? (node.items[index] ?? node.additionalItems)
    : (listOf(node.prefixItems)[index] ?? node.items);

function allOf(parts: Choices[]): Choices {
  return parts.reduce((all, part) => {
    if (all.length * part.length > MAX_CHOICES) return all;
    return all.flatMap((nodes) => part.map((more) => [...new Set([...nodes, ...more])]));
  }, ANYTHING);
}

/** Follows references and unions. What it cannot follow may be anything, and so is left alone. */
function expander(root: unknown): (schema: unknown) => Choices {
  const known = new Map<Node, Choices>();
  return function choicesOf(schema): Choices {
    if (!isJsonObject(schema)) return schema === false ? [] : ANYTHING;
    let choices = known.get(schema);
    if (choices) return choices;
    // For a reference that leads back here.
    known.set(schema, ANYTHING);
    const unions = [schema.anyOf, schema.oneOf].filter(Array.isArray).map((members) => members.flatMap(choicesOf));
    choices = allOf([[[schema]], ...[targetOf(schema.$ref, root), ...listOf(schema.allOf)].map(choicesOf), ...unions]);
    known.set(schema, choices);
    return choices;
  };
}

function targetOf(reference: unknown, root: unknown): unknown {
  if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) return undefined;
  const steps = reference.split("/").slice(1);
  return steps.reduce((node, step) => Object(node)[step.replaceAll("~1", "/").replaceAll("~0", "~")], root);
}
