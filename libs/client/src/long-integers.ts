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

/** JSON.stringify would write a Map or a Set as `{}`. */
export function stringifyWithBigInts(value: unknown): string {
  const mark = randomUUID();
  const marked = JSON.stringify(value, (_key, inner) => {
    if (inner instanceof Map) return Object.fromEntries(inner);
    if (inner instanceof Set) return [...inner];
    return typeof inner === "bigint" ? `${mark}${inner}` : inner;
  });
  return marked.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");
}
