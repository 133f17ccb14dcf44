// The caller's tools, refused here if any provider would refuse them later.

import { functionNamed } from "@cuebus/functions";
import type { CallerTool, JsonSchema } from "@cuebus/protocol";
import type * as api from "@cuebus/protocol/api";
import { CuebusError, isJsonObject } from "@cuebus/system";
import { type Asker, checkSchema } from "@cuebus/task";
import { msOf } from "../present/values.ts";
import { KIB } from "../rpc/limits.ts";
import { invalid, limitBytes, quote } from "../rpc/validate.ts";
import { readSchemaIn } from "./read-schema.ts";

/** Some providers take 128 functions, and the built-in ones count. */
const MAX_TOOLS = 100;
/** Of names, descriptions and schemas together, which every request to the model holds. */
const MAX_TOOLS_BYTES = 256 * KIB;
const DEFAULT_TIMEOUT_MS = 5 * 60_000;
const MAX_TIMEOUT_DAYS = 30;
/** What every provider takes. */
const NAME = /^[A-Za-z_][\w-]{0,63}$/;
/** Anthropic and OpenAI refuse a function with one of these at the top of its schema. */
const NOT_AT_THE_TOP = ["anyOf", "oneOf", "allOf", "not", "enum"];

const badTool = (name: string, fault: string): Error => invalid("INVALID_TOOL", `The tool ${quote(name)} ${fault}`);
const schemaName = (name: string): string => `The input schema of the tool ${quote(name)}`;

/** Undefined if there are none. Whether their schemas are sound is for `checkTools` to say. */
export function readTools(given: api.Tool[]): CallerTool[] | undefined {
  if (given.length > MAX_TOOLS)
    throw new CuebusError("too_large", "TOO_LARGE", `A task may have at most ${MAX_TOOLS} tools, not ${given.length}.`);
  const tools = new Map<string, CallerTool>();
  let bytes = 0;
  for (const [index, one] of given.entries()) {
    if (tools.has(one.name)) throw badTool(one.name, "is given twice.");
    const tool = readTool(one, `config.tools[${index}]`);
    bytes += Buffer.byteLength(tool.name + tool.description + JSON.stringify(tool.parameters));
    limitBytes("config.tools", bytes, MAX_TOOLS_BYTES);
    tools.set(tool.name, tool);
  }
  return tools.size > 0 ? [...tools.values()] : undefined;
}

function readTool(tool: api.Tool, field: string): CallerTool {
  const { name, description, timeout, readOnly } = tool;
  if (name === "") throw invalid("INVALID_TOOL", `${field} has no name.`);
  if (!NAME.test(name))
    throw badTool(name, 'needs a name of at most 64 letters, digits, "_" and "-", that begins with a letter or "_".');
  if (functionNamed(name)) throw badTool(name, "has the name of a built-in function. Give it another.");
  const timeoutMs = timeout ? Math.ceil(msOf(timeout)) : DEFAULT_TIMEOUT_MS;
  if (!(timeoutMs > 0 && timeoutMs <= MAX_TIMEOUT_DAYS * 86_400_000))
    throw badTool(name, `needs a timeout of more than zero, and at most ${MAX_TIMEOUT_DAYS} days.`);
  const source = { what: schemaName(name), field: `${field}.input_schema` };
  const schema = readSchemaIn(source, tool.inputSchema, tool.inputSchemaJson);
  const parameters = parametersOf(name, unwrapped(schema ?? {}));
  return { name, description: description.toWellFormed(), parameters, timeoutMs, readOnly };
}

/** Pydantic writes a recursive model, and zod an object with an id, as a reference to one of its own definitions. */
function unwrapped(schema: JsonSchema): JsonSchema {
  const { $ref, ...rest } = schema;
  const [, place = "", name = ""] = /^#\/(\$defs|definitions)\/([^/]+)$/.exec(String($ref)) ?? [];
  const definitions = rest[place];
  const target = isJsonObject(definitions) && definitions[name];
  return isJsonObject(target) && !rest.properties ? { ...target, ...rest } : schema;
}

function parametersOf(name: string, { type = "object", ...rest }: JsonSchema): JsonSchema {
  const keyword = [...NOT_AT_THE_TOP, ...(rest.properties ? [] : ["$ref", "const", "items"])].find(
    (key) => key in rest,
  );
  if (type !== "object" || keyword) {
    const found = keyword ? `it has "${keyword}" at its top` : `its type is ${JSON.stringify(type).slice(0, 100)}`;
    const text = `${schemaName(name)} must describe an object with one property for each argument, but ${found}.`;
    throw invalid("INVALID_SCHEMA", text);
  }
  // The default draft need not be paid for in every request.
  if (String(rest.$schema).includes("/2020-12/")) delete rest.$schema;
  // OpenAI refuses an object with no `properties`.
  return { type, properties: {}, ...rest };
}

export async function checkTools(tools: CallerTool[], asker: Asker): Promise<void> {
  for (const { name, parameters } of tools) {
    const fault = await checkSchema(parameters, asker, schemaName(name));
    if (fault) throw invalid("INVALID_SCHEMA", fault);
  }
}
