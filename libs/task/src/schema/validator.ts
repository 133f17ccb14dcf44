// The jobs that read a JSON Schema, and check values against one. Both come as JSON.
import { headOf, messageOf, nestsDeeper, parseExactJson } from "@cuebus/system";
import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { LRUCache } from "lru-cache";
import { asMeant } from "./as-meant.ts";
import { copyForAjv, fits, useExactKeywords } from "./exact-keywords.ts";
import { mistakeIn } from "./mistakes.ts";
import { patternOf } from "./pattern.ts";
import type { Node } from "./subschemas.ts";

const MAX_PROBLEMS = 10;
/** What a value that looks right most often lacks. */
const FORMAT_NEEDS = new Map([
  ["date-time", "with seconds and a time zone"],
  ["time", "with seconds and a time zone"],
  ["uri", "with a scheme, and percent-encoded"],
]);

const compiled = new LRUCache<string, ValidateFunction>({ max: 20, memoMethod: compile });

export function faultOf(text: string, what = "The output schema"): string | undefined {
  try {
    const schema = parseExactJson(text) as Node;
    const { keywords } = ajvFor(schema).RULES;
    // Ajv lacks the one, and lists the other only to refuse it.
    const mistake = mistakeIn(schema, (key) => key === "$anchor" || (key !== "id" && keywords[key] === true));
    if (mistake) return `${what} would not check what it seems to. ${mistake}`;
    compiled.memo(text);
    return undefined;
  } catch (error) {
    return `${what} is not a valid JSON Schema: ${headOf(messageOf(error), 500)}`;
  }
}

/** The JSON of the first value that fits as it is or, failing that, as it was meant. Or else why each does not. */
export function fitOf(schema: string, values: string, name = "result"): string | string[] {
  const validate = compiled.memo(schema);
  const given = parseExactJson(values) as unknown[];
  const fit = given.find((value) => fits(validate, value));
  if (fit !== undefined) return JSON.stringify(fit);
  const misfits = [];
  for (const value of given) {
    const meant = asMeant(value, parseExactJson(schema));
    const reading = nestsDeeper(meant) ? value : meant;
    if (fits(validate, reading)) return JSON.stringify(reading);
    misfits.push(
      (validate.errors ?? [])
        .slice(0, MAX_PROBLEMS)
        .map((error) => describe(error, name))
        .join("; "),
    );
  }
  return misfits;
}

function compile(text: string): ValidateFunction {
  const { $schema, $async: _, ...schema } = parseExactJson(text) as Node;
  const ajv = ajvFor({ $schema });
  try {
    return ajv.compile(copyForAjv(schema) as Node);
  } catch (error) {
    throw new Error(faultIn(ajv.errors ?? []) ?? messageOf(error).replace(/ from id #$/, ""));
  }
}

/** The first wrong place. Ajv's own message has each of them, once for every form that would have done there. */
function faultIn(errors: ErrorObject[]): string | undefined {
  const [first] = errors;
  if (!first) return undefined;
  const fault = first.message
    ?.replace("equal to one of the allowed values:", "one of")
    .replace("object,boolean", "a schema");
  const others = new Set(errors.map((error) => error.instancePath)).size - 1;
  const more = others === 0 ? "" : ` ${others} more ${others === 1 ? "place is" : "places are"} wrong.`;
  return `${first.instancePath} ${fault}.${more}`;
}

function ajvFor({ $schema }: Node): Ajv | Ajv2019 | Ajv2020 {
  const draft = String($schema ?? "");
  const Validator = draft.includes("/draft-0") ? Ajv : draft.includes("/2019-09/") ? Ajv2019 : Ajv2020;
  const code = { optimize: false, regExp: Object.assign(patternOf, { code: "" }) };
  // A definition that was inlined would be compiled again for each reference to it.
  const ajv = new Validator({ strict: false, allErrors: true, logger: false, inlineRefs: false, code });
  formats.default(ajv);
  // That of ajv-formats has no bounds.
  ajv.addFormat("int64", {
    type: "number",
    validate: (value) => Number.isInteger(value) && Math.abs(value) <= 2 ** 63,
  });
  useExactKeywords(ajv);
  return ajv;
}

function describe({ instancePath, message, params }: ErrorObject, name: string): string {
  const extra = params.additionalProperty;
  const needs = FORMAT_NEEDS.get(params.format);
  if (needs) return headOf(`${name}${instancePath} ${message}, ${needs}`, 300);
  return headOf(`${name}${instancePath} ${message}${extra === undefined ? "" : `: ${JSON.stringify(extra)}`}`, 300);
}
