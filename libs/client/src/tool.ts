// A function of the caller's that agents can call, and how its values travel.

import { inspect } from "node:util";
import type { Answer, Tool as DeclaredTool } from "./api.ts";
import { durationOf } from "./duration.ts";
import { ClientError } from "./errors.ts";
import { stringifyWithBigInts } from "./long-integers.ts";
import { applySchema, type JsonSchema, schemaFields, type TypedSchema } from "./schema.ts";
import type { Init } from "./service.ts";

export interface ToolContext {
  taskId: string;
  /** The same whenever this call is run, in any process, and no other call's. */
  idempotencyKey: string;
  deadline: Date;
  /** Aborts once no result is wanted any more: at the deadline, at the task's end, or when another process has answered. */
  signal: AbortSignal;
}

export interface Tool<Args = never> {
  name: string;
  /** For the model: what it does, and when to call it. */
  description: string;
  /** Of an object, with a property for each argument. Without one, the tool takes none. */
  schema?: TypedSchema<unknown> | JsonSchema | undefined;
  /** It changes nothing, so the calls of one reply run side by side. */
  readOnly?: boolean | undefined;
  /** 5 minutes by default. */
  timeoutMs?: number | undefined;
  /** A string goes to the model as it is, anything else as JSON, and what it throws as an error. */
  run: (args: Args, context: ToolContext) => unknown;
}

/** Types a tool's arguments by its schema. */
export function tool<Args>(definition: Tool<NoInfer<Args>> & { schema: TypedSchema<Args> }): Tool<Args>;
export function tool<Args = Record<string, unknown>>(
  definition: Tool<Args> & { schema?: { "~standard"?: never; [keyword: string]: unknown } | undefined },
): Tool<Args>;
export function tool(definition: Tool): Tool {
  return definition;
}

/** By their paths in the workspace. */
export type ToolFiles = Record<string, string | Uint8Array>;

export class WithFiles {
  readonly result: unknown;
  readonly files: ToolFiles;

  constructor(result: unknown, files: ToolFiles) {
    this.result = result;
    this.files = files;
  }
}

/** What a tool returns to put files in the task's workspace. */
export const withFiles = (result: unknown, files: ToolFiles): unknown => new WithFiles(result, files);

/** One with no `run` is only declared, and its calls are for its caller to answer. */
export type GivenTool = Tool | Init<DeclaredTool>;

export const isRunnable = (given: GivenTool): given is Tool => "run" in given;

export function declare(given: GivenTool): Init<DeclaredTool> {
  if (!isRunnable(given)) {
    if (typeof given === "function" || "schema" in given)
      throw new ClientError(`The tool ${given.name} needs a function: write tool({ name, description, schema, run }).`);
    return given;
  }
  const { name, description, schema, readOnly, timeoutMs } = given;
  try {
    const fields = schema && schemaFields(schema);
    return {
      name,
      description,
      readOnly,
      timeout: durationOf(timeoutMs),
      inputSchema: fields?.outputSchema,
      inputSchemaJson: fields?.outputSchemaJson,
    };
  } catch (error) {
    const cause = causeOf(error);
    const advice = /^Date\b/.test(cause)
      ? ". Write z.iso.date() or z.iso.datetime(), with a transform for a Date."
      : "";
    throw new ClientError(`The schema of the tool ${name} cannot be sent as JSON Schema: ${cause}${advice}`);
  }
}

/** It never throws, since the model must hear of every failure. */
export async function runTool(called: Tool, json: string, context: ToolContext): Promise<Init<Answer>> {
  try {
    const args = await applySchema(called.schema ?? {}, json);
    if ("fault" in args) return failure(`Nothing ran: wrong arguments. ${args.fault}`);
    const value = await called.run(args.value as never, context);
    return answerOf(value);
  } catch (error) {
    return failure(error);
  }
}

export const failure = (error: unknown): Init<Answer> => ({ isError: true, text: causeOf(error) });

export const answerFiles = (files: ToolFiles = {}): Init<Answer>["files"] =>
  Object.entries(files).map(([path, content]) => ({ path, content: Buffer.from(content) }));

function answerOf(value: unknown): Init<Answer> {
  const { result = "", files } = value instanceof WithFiles ? value : { result: value, files: {} };
  try {
    return { text: typeof result === "string" ? result : stringifyWithBigInts(result), files: answerFiles(files) };
  } catch (error) {
    return failure(`It ran, but its result cannot be sent: ${causeOf(error)}`);
  }
}

const causeOf = (error: unknown): string =>
  error instanceof Error ? error.message || error.name : typeof error === "string" ? error : inspect(error);
