// Ajv knows only doubles. So it gets copies with a stand-in for each exact number, and every keyword that compares
// values is replaced by one that looks up the original.
import { type Decimal, decimalOf, isExactNumber, isJsonObject, withDoubles } from "@cuebus/system";
import type { Ajv, FuncKeywordDefinition, ValidateFunction } from "ajv";

const originals = new WeakMap<object, object>();

export function copyForAjv(value: unknown): unknown {
  if (isExactNumber(value)) {
    const double = withDoubles(value);
    const { digits, exponent } = decimalOf(value.rawJSON);
    // Ajv itself tells integers from other numbers.
    return Number.isInteger(double) && digits.length > exponent ? 0.5 : double;
  }
  if (typeof value !== "object" || value === null) return value;
  const copy = Array.isArray(value)
    ? value.map(copyForAjv)
    : Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, copyForAjv(inner)]));
  originals.set(copy, value);
  return copy;
}

export function fits(validate: ValidateFunction, value: unknown): boolean {
  // A number's original is found through what holds it.
  const parentData = copyForAjv([value]) as [never];
  const [rootData] = parentData;
  return validate(rootData, { parentData, parentDataProperty: 0, rootData, instancePath: "", dynamicAnchors: {} });
}

const originalIn = (holder: object, key: string | number): unknown => Object(originals.get(holder) ?? holder)[key];

const decimal = (number: unknown): Decimal => decimalOf(JSON.stringify(number));

function compare(first: unknown, second: unknown): number {
  if (typeof first === "number" && typeof second === "number") return first - second;
  const [a, b] = [decimal(first), decimal(second)];
  if (a.sign !== b.sign) return a.sign - b.sign;
  return a.sign * (a.exponent - b.exponent || Number(a.digits > b.digits) - Number(a.digits < b.digits));
}

/** In decimals, where 19.99 is a multiple of 0.01. */
function isMultiple(value: unknown, unit: unknown): boolean {
  const [a, b] = [decimal(value), decimal(unit)];
  const shift = a.exponent - a.digits.length - (b.exponent - b.digits.length);
  if (a.sign === 0 || shift < 0) return a.sign === 0;
  // Further zeros bring no factor that the unit could still lack.
  return BigInt(a.digits + "0".repeat(Math.min(shift, 4 * b.digits.length))) % BigInt(b.digits) === 0n;
}

/** The same for equal values, whatever the order of their keys or the spelling of their numbers. */
function identityOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(identityOf)}]`;
  if (typeof value === "number" || isExactNumber(value)) return Object.values(decimal(value)).join(" ");
  if (!isJsonObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => JSON.stringify(key) + identityOf(value[key]))}}`;
}

const identities = new WeakMap<unknown[], Set<string>>();

function isAmong(value: unknown, listed: unknown[]): boolean {
  const known = identities.get(listed) ?? new Set(listed.map(identityOf));
  identities.set(listed, known);
  return known.has(identityOf(value));
}

interface Rule {
  type?: "number" | "array";
  holds(value: never, wanted: never): boolean;
  /** `%` stands for what is wanted. */
  says: string;
}

const RULES: Record<string, Rule> = {
  const: { holds: (value, wanted) => identityOf(value) === identityOf(wanted), says: "be equal to constant: %" },
  enum: { holds: isAmong, says: "be equal to one of the allowed values: %" },
  minimum: { type: "number", holds: (value, limit) => compare(value, limit) >= 0, says: "be >= %" },
  maximum: { type: "number", holds: (value, limit) => compare(value, limit) <= 0, says: "be <= %" },
  exclusiveMinimum: { type: "number", holds: (value, limit) => compare(value, limit) > 0, says: "be > %" },
  exclusiveMaximum: { type: "number", holds: (value, limit) => compare(value, limit) < 0, says: "be < %" },
  multipleOf: { type: "number", holds: isMultiple, says: "be multiple of %" },
  // Ajv's own also compares every pair of objects, which a list of some thousands has no time for.
  uniqueItems: {
    type: "array",
    holds: (items: unknown[], isWanted) => !isWanted || new Set(items.map(identityOf)).size === items.length,
    says: "NOT have duplicate items",
  },
};

export function useExactKeywords(ajv: Pick<Ajv, "addKeyword" | "removeKeyword">): void {
  for (const [keyword, { type, holds, says }] of Object.entries(RULES)) {
    const definition: FuncKeywordDefinition = {
      keyword,
      type,
      errors: false,
      error: {
        message: ({ parentSchema = {} }) =>
          `must ${says.replace("%", () => JSON.stringify(originalIn(parentSchema, keyword)))}`,
      },
      validate(_wanted: unknown, data: unknown, schema = {}, place?: Parameters<ValidateFunction>[1]) {
        const isHeld = typeof data === "number" && place?.parentData;
        const value = isHeld ? originalIn(place.parentData, place.parentDataProperty) : originals.get(Object(data));
        return holds((value ?? data) as never, originalIn(schema, keyword) as never);
      },
    };
    ajv.removeKeyword(keyword).addKeyword(definition);
  }
}
