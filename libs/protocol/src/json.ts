import { z } from "zod";

export type Json = z.core.util.JSONType;

/** It is checked and not copied, since a copy would make an ordinary object of an exact number. */
export const Json = z.unknown().refine(isJson, "Give a JSON value") as z.ZodType<Json>;

function isJson(value: unknown): boolean {
  if (typeof value !== "object")
    return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  if (value === null) return true;
  const isPlain = Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  return isPlain && Object.values(value).every(isJson);
}
