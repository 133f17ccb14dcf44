// A 64-bit id that went through a double would name another thing, so an integer past 2^53 is a bigint.
// This goes by the text, since Node 20 has neither JSON.rawJSON nor a reviver's source.
import { randomUUID } from "node:crypto";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

const isLong = (token: string): boolean => /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token));

export function parseWithBigInts(json: string, convert: (digits: string) => unknown = BigInt): unknown {
  if (!/\d{16}/.test(json)) return JSON.parse(json);
  const mark = randomUUID();
  const marked = json.replace(STRING_OR_NUMBER, (token) => (isLong(token) ? `"${mark}${token}"` : token));
  return JSON.parse(marked, (_key, value) =>
    typeof value === "string" && value.startsWith(mark) ? convert(value.slice(mark.length)) : value,
  );
}

/** JSON.stringify would write each of these as `{}`, which reads as an empty result. */
function contentOf(value: unknown): unknown {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (value instanceof Error) return { ...value, name: value.name, message: value.message };
  if (typeof value !== "object" || !value || !(Symbol.toStringTag in value) || Object.keys(value).length > 0)
    return value;
  if (Symbol.iterator in value) return [...(value as Iterable<unknown>)];
  throw new TypeError(`It holds a ${value[Symbol.toStringTag]}, which must be awaited or read first.`);
}

export function stringifyWithBigInts(value: unknown): string {
  const mark = randomUUID();
  const marked = JSON.stringify(value, (_key, inner) =>
    typeof inner === "bigint" ? `${mark}${inner}` : contentOf(inner),
  );
  return marked.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");
}
