import { hash } from "node:crypto";
import type { Body } from "./script.ts";

export class Refused extends Error {}

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Refused(message);
}

export function demandOnly(object: object, fields: string) {
  for (const key of Object.keys(object)) demand(fields.split(" ").includes(key), `Unknown parameter: '${key}'.`);
}

export const demandName = (name: string) => demand(/^[\w-]{1,64}$/.test(name), `Invalid function name '${name}'.`);

/** Parses as a strict server does: half of a surrogate pair is an error. */
export function parseStrictly(json: string): Body {
  try {
    return JSON.parse(json, (key, value) => {
      if (!key.isWellFormed() || (typeof value === "string" && !value.isWellFormed()))
        throw new Error("lone surrogate");
      return value;
    });
  } catch (error) {
    throw new Refused(`Invalid JSON: ${error}`);
  }
}

export const objectsIn = (value: Body): Body[] =>
  typeof value === "object" && value !== null ? [value, ...Object.values(value).flatMap(objectsIn)] : [];

export function demandOpenAiSchema({ schema, strict }: Body) {
  demand(schema.type === "object" && !schema.anyOf, "Invalid schema: the root must be an object.");
  for (const node of strict ? objectsIn(schema) : []) {
    demand(!node.oneOf && !node.allOf && !node.not, "Invalid schema: this keyword is not permitted.");
    if (node.type !== "object") continue;
    demand(node.additionalProperties === false, "Invalid schema: 'additionalProperties' must be false.");
    for (const key of Object.keys(node.properties)) demand(node.required?.includes(key), `Invalid schema: '${key}'.`);
  }
}

const MARKS = new Set(["cache_control", "prompt_cache_breakpoint"]);

export const unmarked = (value: unknown) => JSON.stringify(value, (key, inner) => (MARKS.has(key) ? undefined : inner));

/** Binds reasoning to its model and to all that came before it. */
export const signatureOf = (model: string, prefix: unknown[], reasoning: string) =>
  hash("sha256", unmarked([model, prefix, reasoning]));

export const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)].filter(Boolean);

/** Calls and their results: each call has one, under an id that no other call has. */
export class Pairing {
  #seen = new Set<string>();
  #open = new Set<string>();

  call(id: string) {
    demand(id && !this.#seen.has(id), `Call ids must be unique: '${id}'.`);
    this.#seen.add(id);
    this.#open.add(id);
  }

  result(id: string) {
    demand(this.#open.delete(id), `No open call '${id}'.`);
  }

  settled() {
    demand(this.#open.size === 0, `No result for ${[...this.#open].join(", ")}.`);
  }
}
