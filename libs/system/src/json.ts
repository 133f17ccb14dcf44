// Bounds on JSON that comes from outside.
import { CuebusError } from "./errors.ts";
import { isExactNumber } from "./exact-json.ts";

/** Far above any real schema or result, and far below what would overflow a parser's stack. */
export const MAX_NESTING = 100;
/** Parsed, a value takes up to fifty times its bytes, so a limit on bytes alone bounds neither time nor memory. */
const MAX_JSON_VALUES = 1_000_000;

const [SPACE, QUOTE, COMMA, BRACKET, BACKSLASH, BRACE] = [0x20, 0x22, 0x2c, 0x5b, 0x5c, 0x7b] as const;

export function nestsDeeper(value: unknown, levels = MAX_NESTING): boolean {
  if (typeof value !== "object" || value === null || isExactNumber(value)) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeper(inner, levels - 1));
}

/** Takes JSON piece by piece, or lines that hold some, and throws once it has seen too many values. */
export function valueCounter(what: string, most = MAX_JSON_VALUES): (bytes: Uint8Array) => void {
  const seen = { values: 0, inString: false, isEscaped: false };
  return (bytes) => {
    let { values, inString, isEscaped } = seen;
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] ?? 0;
      // No string spans a line, so a stray quote between events hides nothing.
      if (byte < SPACE) inString = isEscaped = false;
      else if (isEscaped) isEscaped = false;
      else if (byte === QUOTE) inString = !inString;
      else if (inString) isEscaped = byte === BACKSLASH;
      else if (byte === COMMA || byte === BRACKET || byte === BRACE) values++;
    }
    Object.assign(seen, { values, inString, isEscaped });
    if (values <= most) return;
    const text = `${what} has more than ${most.toLocaleString("en")} values.`;
    throw new CuebusError("too_large", "TOO_LARGE", text);
  };
}
