// JSON whose numbers stay what they were: a 64-bit id that went through a double would name another thing.
// A number that a double would change is held as `JSON.rawJSON`, which `JSON.stringify` writes back digit for digit.
// This file imports nothing, so that a browser can load it.

declare global {
  interface JSON {
    rawJSON(text: string): ExactNumber;
    isRawJSON(value: unknown): value is ExactNumber;
  }
}

/** To `typeof` it is an object, and a copy of it is an ordinary one. So it crosses to another process only as JSON. */
export type ExactNumber = { readonly rawJSON: string };

export const isExactNumber = (value: unknown): value is ExactNumber => JSON.isRawJSON(value);

export function isJsonObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isExactNumber(value);
}

/** A double holds any 15 digits, with an exponent of two. */
const LONG_NUMBER = /\d[\d.]{15}[\d.]*(?:e[+-]?\d+)?|(?<![\d.])[\d.]+e[+-]?\d{3}\d*/gi;

/** `JSON.parse`, but exact. What `JSON.stringify` wrote of a plain number is a plain number again. */
export function parseExactJson(text: string): unknown {
  // A reviver makes parsing several times slower, and hardly any text needs one.
  if ((text.match(LONG_NUMBER) ?? []).every(survives)) return JSON.parse(text);
  return JSON.parse(text, (_key, value, parsed?: { source?: string }) =>
    typeof value === "number" && parsed?.source ? numberFrom(parsed.source) : value,
  );
}

/** Of a number as JSON writes it. */
export const numberFrom = (source: string): number | ExactNumber =>
  survives(source) ? Number(source) : JSON.rawJSON(source);

/** Past 2^53 and written as digits, so that a reader of doubles may take it for its neighbour. */
export function isLongInteger(value: unknown): boolean {
  if (typeof value === "number") return !Number.isSafeInteger(value) && /^-?\d+$/.test(String(value));
  return isExactNumber(value) && /^-?\d+(\.0+)?$/.test(value.rawJSON);
}

/** Whether a format that has only doubles, such as protobuf's Struct, could change it. */
export function holdsLongNumber(value: unknown): boolean {
  if (isExactNumber(value) || isLongInteger(value)) return true;
  return typeof value === "object" && value !== null && Object.values(value).some(holdsLongNumber);
}

/** A copy with the nearest double for each exact number, for code that can take nothing else. */
export const withDoubles = (value: unknown): unknown => mapScalars(value, doubleOf);

/** The same, but as in protobuf's own JSON, a long integer is a string. */
export const withLongIntegersQuoted = (value: unknown): unknown =>
  mapScalars(value, (scalar) => (isLongInteger(scalar) ? JSON.stringify(scalar) : doubleOf(scalar)));

const doubleOf = (scalar: unknown): unknown =>
  isExactNumber(scalar) ? Math.max(-Number.MAX_VALUE, Math.min(Number(scalar.rawJSON), Number.MAX_VALUE)) : scalar;

function mapScalars(value: unknown, change: (scalar: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapScalars(item, change));
  if (!isJsonObject(value)) return change(value);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, mapScalars(inner, change)]));
}

/** `0.DIGITS × 10^exponent`, with no zero at either end of the digits, so that equal numbers have equal parts. */
export interface Decimal {
  sign: -1 | 0 | 1;
  digits: string;
  exponent: number;
}

export function decimalOf(source: string): Decimal {
  const [mantissa = "", power = "0"] = source.replace(/^-/, "").split(/e/i);
  const [whole = "", fraction = ""] = mantissa.split(".");
  const all = whole + fraction;
  const first = all.search(/[1-9]/);
  if (first < 0) return { sign: 0, digits: "", exponent: 0 };
  let end = all.length;
  while (all[end - 1] === "0") end--;
  const sign = source.startsWith("-") ? -1 : 1;
  return { sign, digits: all.slice(first, end), exponent: whole.length - first + Number(power) };
}

function survives(source: string): boolean {
  const double = Number(source);
  const written = String(double);
  if (written === source || source === "-0") return true;
  // Written with an exponent, an integer would be a float to most languages.
  if (!Number.isFinite(double) || /^-?\d+$/.test(source)) return false;
  const [before, after] = [decimalOf(source), decimalOf(written)];
  return before.digits === after.digits && before.exponent === after.exponent;
}
