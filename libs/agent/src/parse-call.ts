import { holdsCompactForm } from "@cuebus/context";
import type { ModelCall } from "@cuebus/protocol";
import { headOf, messageOf } from "@cuebus/system";
import { z } from "zod";
import { FUNCTION_NAMES, FUNCTIONS, type ParsedCall } from "./functions.ts";

/** Far above any real schema or result, and far below what would overflow a parser's stack. */
const MAX_NESTING = 100;

const STRICT_ARGUMENTS = Object.fromEntries(
  FUNCTION_NAMES.map((name) => [name, z.strictObject<z.ZodRawShape>(FUNCTIONS[name].arguments.shape)]),
) as Record<ParsedCall["name"], z.ZodObject>;

/** A call that can run, or what to tell the model instead. Nothing half understood gets through. */
export function parseCall(call: ModelCall, allowed: readonly string[]): ParsedCall | { error: string } {
  const name = FUNCTION_NAMES.find((known) => known === call.name);
  if (!name || !allowed.includes(name)) {
    const problem = name ? `Your role may not call ${name}.` : `There is no function "${headOf(call.name, 100)}".`;
    return { error: `${problem} You can call: ${allowed.join(", ")}.` };
  }
  let value: unknown;
  try {
    value = JSON.parse(call.arguments);
  } catch (error) {
    return { error: `Nothing ran: the arguments are not valid JSON (${messageOf(error).toWellFormed()}).` };
  }
  if (isNestedTooDeeply(value)) return { error: `Nothing ran: the arguments nest deeper than ${MAX_NESTING}.` };
  const schema = STRICT_ARGUMENTS[name];
  const parsed = schema.safeParse(name === "submit_result" ? value : withoutNulls(value));
  if (!parsed.success) {
    const problems = headOf(z.prettifyError(parsed.error), 1_000);
    return {
      error: `Nothing ran: wrong arguments. ${name} takes ${Object.keys(schema.shape).join(", ")}.\n${problems}`,
    };
  }
  const checked = { name, args: parsed.data } as ParsedCall;
  if (!writtenTexts(checked).some(holdsCompactForm)) return checked;
  return {
    error: "Nothing ran: that is a pointer to earlier text, not the text. Write it out, or copy the file it names.",
  };
}

/** Many models write null for an argument that they mean to leave out. */
function withoutNulls(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null));
}

function writtenTexts({ name, args }: ParsedCall): string[] {
  if (name === "file_write") return [args.content];
  if (name === "file_edit") return [args.new];
  return name === "shell" ? [args.command] : [];
}

export function isNestedTooDeeply(value: unknown, depth = MAX_NESTING): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isNestedTooDeeply(inner, depth - 1));
}
