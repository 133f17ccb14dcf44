import { parseExactJson } from "@cuebus/system";

export function parseJson(text: string): unknown {
  try {
    return parseExactJson(text);
  } catch {
    return undefined;
  }
}

/** JSON in which half of a surrogate pair, which providers refuse, has become U+FFFD. */
export function wellFormedJson(value: unknown): string {
  const json = JSON.stringify(value);
  // `stringify` escapes lone surrogates and no others, so one search of its output covers every string and key.
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\\\|\\ud[89a-f][0-9a-f]{2}/g, (match) => (match.length === 2 ? match : "\uFFFD"));
}

/** The length of all the strings in a value. */
export function charsIn(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;
  return Object.values(value).reduce<number>((sum, inner) => sum + charsIn(inner), 0);
}

/** Some servers give a call's arguments as an object. */
export const argumentsText = (given: unknown): string =>
  typeof given === "string" ? given : given == null ? "" : JSON.stringify(given);
