import { isJsonObject, nestsDeeper, parseExactJson } from "@cuebus/system";

/** A call's arguments, unless they are not a JSON object or are nested too deep to be written again. */
export function parseArguments(text: string): Record<string, unknown> | undefined {
  try {
    const value = parseExactJson(text);
    return isJsonObject(value) && !nestsDeeper(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
