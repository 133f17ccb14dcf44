import { hash } from "node:crypto";
import type { Call } from "@cuebus/protocol";
import { isJsonObject, parseExactJson } from "@cuebus/system";

/** Equal for calls of one function with the same arguments, however they are spaced and ordered. They must be JSON. */
export function sameness({ name, arguments: text }: Call): string {
  const inOrder = (_key: string, value: unknown): unknown =>
    isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return hash("sha256", name + JSON.stringify(parseExactJson(text), inOrder));
}
