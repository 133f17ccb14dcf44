import { nestsDeeper } from "@cuebus/system";

/** A call's arguments, unless they are not a JSON object or are nested too deep to be written again. */
export function parseArguments(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    if (nestsDeeper(value)) return undefined;
    return typeof value === "object" && value !== null && !Array.isArray(value) ? { ...value } : undefined;
  } catch {
    return undefined;
  }
}
