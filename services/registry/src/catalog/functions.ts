// The job that describes operations as functions. Their arguments are those of `api call`.
import { hash } from "node:crypto";
import type { JsonSchema } from "@cuebus/protocol";
import type { DescribedOperation } from "@cuebus/registry";
import type { Catalog, Operation, Shape } from "./catalog.ts";
import { hasRequired, inputOf, mediaChoices } from "./help.ts";
import { schemaOf } from "./schema.ts";
import { oneLine } from "./text.ts";

/** With the name and the route it stays under the 1,024 characters that some providers take. */
const WORDS_LENGTH = 600;
/** What Anthropic's API and Bedrock ask of an argument's name. They leave the fields within one alone. */
const TAKEN_NAME = /^[\w.-]{1,64}$/;

/** A model pays for the schemas at every step, so the more there are, the less each says. In characters of JSON. */
const ROOM = { all: 60_000, least: 1_200, most: 6_000 };

/** `json` is the stored catalogue, and `count` is of all the agent's operations. */
export function functionsFor(json: Buffer, api: string, operations: Operation[], count: number): DescribedOperation[] {
  const { shapes }: Catalog = JSON.parse(json.toString());
  return operations.map((operation) => functionFor(api, operation, shapes, count));
}

export function functionFor(
  api: string,
  operation: Operation,
  shapes: Catalog["shapes"],
  count = 1,
): DescribedOperation {
  const { id, summary, description, deprecated, writes, http } = operation;
  const input = inputOf(operation, (body) => hasRequired(body, shapes));
  const choices = (http ? mediaChoices(http) : []).map(({ key, types, usual }): [string, Shape] => [
    key,
    { types: ["string"], description: `${types.join(", ")}. By default, ${usual}` },
  ]);
  const room = Math.max(ROOM.least, Math.min(ROOM.all / count, ROOM.most));
  const schema = schemaOf({ ...input, fields: [...(input.fields ?? []), ...choices] }, shapes, room);
  const words = description.startsWith(summary.replace(/…$/, "")) ? [description] : [summary, description];
  const facts = [http && `${http.method} ${oneLine(http.path, 120)}`, writes && "writes", deprecated && "deprecated"];
  const said = facts.filter(Boolean).join(", ");
  const head = `${api}.${id}${said && ` (${said})`}`;
  const text = oneLine(words.filter(Boolean).join(/[.!?]$/.test(summary) ? " " : ". "), WORDS_LENGTH);
  return { api, operation: id, writes, description: text ? `${head}: ${text}` : head, ...withTakenNames(schema) };
}

/** `filter[name]` becomes `filter_name`, and `$top` becomes `top`. */
function withTakenNames(schema: JsonSchema): Pick<DescribedOperation, "parameters" | "renamed"> {
  const { properties, required } = schema as { properties: JsonSchema; required?: string[] };
  const taken = new Set(Object.keys(properties));
  const aliases = new Map<string, string>();
  for (const name of Object.keys(properties).filter((name) => !TAKEN_NAME.test(name) || name === "__proto__")) {
    const plain = name.replace(/[^A-Za-z0-9.-]+/g, "_").replace(/^_|_$/g, "");
    const isFree = TAKEN_NAME.test(plain) && !taken.has(plain);
    const alias = isFree ? plain : `${plain.slice(0, 55)}_${hash("sha256", name).slice(0, 8)}`;
    taken.add(alias);
    aliases.set(name, alias);
  }
  if (aliases.size === 0) return { parameters: schema };
  const aliasOf = (name: string): string => aliases.get(name) ?? name;
  return {
    parameters: {
      ...schema,
      properties: Object.fromEntries(Object.entries(properties).map(([name, field]) => [aliasOf(name), field])),
      ...(required && { required: required.map(aliasOf) }),
    },
    renamed: [...aliases].map(([name, alias]) => [alias, name]),
  };
}
