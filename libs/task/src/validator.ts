// The jobs that read a JSON Schema, and check values against one. Both come as JSON.
import { headOf, messageOf } from "@cuebus/system";
import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { LRUCache } from "lru-cache";

const MAX_PROBLEMS = 10;
const SURROGATE = /[\ud800-\udfff]/;
/** What a pattern means by these depends on the `u` flag. */
const NEEDS_UNICODE = /\\p|\\u[{d]|\(\?[ims-]|[\ud800-\udfff]/i;

const compiled = new LRUCache<string, ValidateFunction>({ max: 20, memoMethod: compile });

export function faultOf(schema: string): string | undefined {
  try {
    compiled.memo(schema);
    return undefined;
  } catch (error) {
    return `The output schema is not a valid JSON Schema: ${headOf(messageOf(error), 500)}`;
  }
}

export function fitOf(schema: string, values: string): number | string[] {
  const validate = compiled.memo(schema);
  const misfits = [];
  for (const value of JSON.parse(values)) {
    if (validate(value)) return misfits.length;
    misfits.push((validate.errors ?? []).slice(0, MAX_PROBLEMS).map(describe).join("; "));
  }
  return misfits;
}

function compile(text: string): ValidateFunction {
  const { $schema, $async: _, ...schema } = JSON.parse(text);
  const draft = String($schema ?? "");
  const Validator = draft.includes("/draft-0") ? Ajv : draft.includes("/2019-09/") ? Ajv2019 : Ajv2020;
  const code = { optimize: false, regExp: Object.assign(patternOf, { code: "" }) };
  // A definition that was inlined would be compiled again for each reference to it.
  const ajv = new Validator({ strict: false, allErrors: true, logger: false, inlineRefs: false, code });
  formats.default(ajv);
  // Ajv's own compares every pair of objects, which a list of some thousands has no time for.
  const error = { message: "must NOT have duplicate items" };
  const validate = (isWanted: boolean, items: unknown[]): boolean =>
    !isWanted || new Set(items.map((item) => JSON.stringify(item, sortKeys))).size === items.length;
  ajv
    .removeKeyword("uniqueItems")
    .addKeyword({ keyword: "uniqueItems", type: "array", error, errors: false, validate });
  return ajv.compile(schema);
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** In a job, V8 turns to a linear search when a pattern backtracks too much, but only if it has no `u` flag. */
export function patternOf(source: string): { test(text: string): boolean; toString(): string } {
  const unicode = new RegExp(source, "u");
  if (NEEDS_UNICODE.test(source)) return unicode;
  const plain = new RegExp(source);
  return { test: (text) => (SURROGATE.test(text) ? unicode : plain).test(text), toString: () => String(unicode) };
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.allowedValues ?? params.allowedValue;
  return headOf(`result${instancePath} ${message}${detail === undefined ? "" : `: ${JSON.stringify(detail)}`}`, 300);
}
