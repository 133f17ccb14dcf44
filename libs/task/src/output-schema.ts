import { createRequire } from "node:module";
import { runInNewContext } from "node:vm";
import type { JsonSchema } from "@cuebus/protocol";
import { CuebusError, headOf, messageOf } from "@cuebus/system";
import type { Ajv, ErrorObject, Options, ValidateFunction } from "ajv";
import { LRUCache } from "lru-cache";

/** A schema's `pattern` can take for ever on the wrong text, and would stall every task of the process. */
const CHECK_TIMEOUT_MS = 2_000;
const MAX_PROBLEMS = 10;

// Most runs have no schema, so the library is loaded on first use.
const load = createRequire(import.meta.url);
const compiled = new LRUCache<string, SchemaCheck>({ max: 100 });

/** Says why a value does not fit, or nothing if it does. */
export type SchemaCheck = (value: unknown) => string | undefined;

/** JSON Schema 2020-12, or draft 7 or 2019-09 if `$schema` says so. Throws a CuebusError for one that is not valid. */
export function compileSchema(schema: JsonSchema): SchemaCheck {
  const key = JSON.stringify(schema);
  const check = compiled.get(key) ?? checkWith(validatorOf(schema));
  compiled.set(key, check);
  return check;
}

function validatorOf({ $schema, $async: _, ...schema }: JsonSchema): ValidateFunction {
  const draft = String($schema ?? "");
  const module = draft.includes("/draft-0") ? "ajv" : draft.includes("/2019-09/") ? "ajv/dist/2019" : "ajv/dist/2020";
  const Validator: new (options: Options) => Ajv = load(module);
  const ajv = new Validator({ strict: false, allErrors: true, logger: false });
  load("ajv-formats")(ajv);
  try {
    return ajv.compile(schema);
  } catch (cause) {
    const text = `The output schema is not a valid JSON Schema: ${headOf(messageOf(cause), 500)}`;
    throw new CuebusError("invalid", "INVALID_SCHEMA", text, { cause });
  }
}

function checkWith(validate: ValidateFunction): SchemaCheck {
  return (value) => {
    try {
      if (runInNewContext("check()", { check: () => validate(value) }, { timeout: CHECK_TIMEOUT_MS })) return undefined;
    } catch (error) {
      return `it could not be checked: ${messageOf(error)}`;
    }
    return (validate.errors ?? []).slice(0, MAX_PROBLEMS).map(describe).join("; ");
  };
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.allowedValues ?? params.allowedValue;
  return headOf(`result${instancePath} ${message}${detail === undefined ? "" : `: ${JSON.stringify(detail)}`}`, 300);
}
