import { CuebusError, headOf } from "@cuebus/system";
import { z } from "zod";
import { MAX_NAME_CHARS } from "./limits.ts";

export const invalid = (reason: string, text: string): CuebusError => new CuebusError("invalid", reason, text);

/** A caller's text, fit to be repeated in an error. */
export const quote = (text: string): string => JSON.stringify(headOf(text, 100));

export const ShortText = z.string().max(MAX_NAME_CHARS, `must be at most ${MAX_NAME_CHARS} characters`);

export const Name = ShortText.regex(/^\P{Cc}*$/u, "must hold no control character");

/** `field` is its name in the protos. Each of the schema's messages goes on from there, as in "must be positive". */
export function checked<Value>(field: string, schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const place = issue?.path.map((key) => `[${typeof key === "string" ? quote(key) : String(key)}]`).join("");
  throw invalid("INVALID_FIELD", `${field}${place} ${issue?.message}.`);
}

export function checkRequestId({ requestId = "" }: { requestId?: string }): void {
  checked("request_id", ShortText, requestId);
}

export function limitBytes(what: string, bytes: number, most: number): void {
  if (bytes <= most) return;
  throw new CuebusError("too_large", "TOO_LARGE", `${what} may take at most ${most} bytes, and this takes ${bytes}.`);
}

/** Our name for an enum's value. Undefined for UNSPECIFIED, and an error for any other that the table lacks. */
export function fromEnum<Ours extends string>(
  field: string,
  table: Partial<Record<Ours, number>>,
  value: number,
): Ours | undefined {
  if (value === 0) return undefined;
  const names = Object.keys(table) as Ours[];
  const ours = names.find((name) => table[name] === value);
  if (ours === undefined) throw invalid("INVALID_FIELD", `${field} must be ${names.join(" or ")}.`);
  return ours;
}
