// The JSON that a command gives an operation.
import { CuebusError, isJsonObject, messageOf, numberFrom } from "@cuebus/system";
import type { Operation } from "./catalog/catalog.ts";
import { oneLine } from "./catalog/text.ts";

export const ONE_ACCOUNT =
  "All calls to an API go as one fixed account, and no parameter or header can be sent that its help does not list.";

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
  if (!isJsonObject(value))
    throw invalidArguments("The arguments must be a JSON object, with each parameter by its name.");
  return new Map(Object.entries(value));
}

function keepExact(_key: string, value: unknown, parsed?: { source?: string }): unknown {
  if (typeof value === "number" && parsed?.source) return numberFrom(parsed.source);
  return typeof value === "string" ? value.toWellFormed() : value;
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
    unknown.length > 0 && ONE_ACCOUNT,
  ];
  return lines.filter(Boolean).join("\n");
}
