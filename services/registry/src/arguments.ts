// The JSON that a command gives an operation.
import { CuebusError, messageOf } from "@cuebus/system";
import type { Operation } from "./catalog/catalog.ts";
import { isRecord } from "./catalog/shapes.ts";
import { oneLine } from "./catalog/text.ts";

declare global {
  interface JSON {
    rawJSON(text: string): unknown;
    isRawJSON(value: unknown): boolean;
  }
}

export type Arguments = Map<string, unknown>;

export function invalidArguments(text: string): CuebusError {
  return new CuebusError("invalid", "INVALID_ARGUMENTS", text);
}

export function parseArguments(text: string): Arguments {
  let value: unknown;
  try {
    value = text.trim() === "" ? {} : JSON.parse(text, keepExact);
  } catch (error) {
    throw invalidArguments(`The arguments are not JSON: ${oneLine(messageOf(error), 200)}`);
  }
  if (!isObject(value)) throw invalidArguments("The arguments must be a JSON object, with each parameter by its name.");
  return new Map(Object.entries(value));
}

/** A 64-bit id that went through a float would name another thing. */
function keepExact(_key: string, value: unknown, parsed?: { source?: string }): unknown {
  const isInexact = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (isInexact && parsed?.source) return JSON.rawJSON(parsed.source);
  return typeof value === "string" ? value.toWellFormed() : value;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && !JSON.isRawJSON(value);
}

export function textOf(scalar: unknown): string {
  return typeof scalar === "string" ? scalar : JSON.stringify(scalar);
}

/**
 * Says what would be dropped or could not be sent, before a person is asked about it. The values are the API's to
 * judge, since descriptions are often stricter than the APIs that they describe.
 */
export function mismatchOf(args: Arguments, operation: Operation): string | undefined {
  const { fields = [], required = [] } = operation.input;
  const names = new Set(fields.map(([name]) => name));
  const isAbsent = (name: string): boolean => (operation.http ? (args.get(name) ?? null) === null : !args.has(name));
  const missing = required.filter(isAbsent);
  const unknown = operation.http ? [...args.keys()].filter((name) => !names.has(name)) : [];
  if (missing.length === 0 && unknown.length === 0) return undefined;
  const lines = [
    unknown.length > 0 && `${operation.id} has no parameter ${oneLine(unknown.join(", "), 200)}.`,
    unknown.length > 0 && operation.http?.body && 'The fields of the request\'s body go inside "body".',
    missing.length > 0 && `Missing: ${oneLine(missing.join(", "), 200)}.`,
    `It takes: ${oneLine([...names].join(", "), 600) || "nothing"}.`,
  ];
  return lines.filter(Boolean).join("\n");
}
