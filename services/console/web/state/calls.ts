import { parseExactJson } from "@cuebus/system/exact-json";
import { FUNCTIONS } from "../api/built-in.ts";
import type { ToolCall } from "../api/json.ts";

export interface CallView {
  headline: string;
  isQuestion: boolean;
  /** Every argument, with strings as they are and not as JSON writes them. */
  fields: [name: string, value: string][];
}

export function viewCall({ name: called, arguments: text = "", truncated }: ToolCall): CallView {
  const { headline: key, question } = FUNCTIONS.find(({ name }) => name === called) ?? {};
  const isQuestion = question !== undefined;
  const entries = entriesOf(truncated ? closed(text) : text);
  const asWritten: CallView["fields"] = [["arguments", text]];
  if (!entries) return { headline: text, isQuestion, fields: asWritten };
  const fields = entries.map(([name, value]): [string, string] => [
    name,
    typeof value === "string" ? value : JSON.stringify(value, null, 2),
  ]);
  const telling = entries.find(([name]) => name === key)?.[1];
  // Of a caller's tool it is not known which argument tells most.
  const all = (): string => entries.map(([name, value]) => `${name}: ${JSON.stringify(value)}`).join(", ");
  const headline = Array.isArray(telling) ? `${telling.length} ${key}` : typeof telling === "string" ? telling : all();
  // The cut may have taken whole arguments, so those that are left do not stand for the call.
  return { headline, isQuestion, fields: truncated ? asWritten : fields };
}

/** Arguments that were cut within a text, ended there. Escapes go in pairs, so that half of one is found. */
const closed = (start: string): string => `${start.replace(/(\\\\)|\\(?:u[\da-f]{0,3})?$/gi, "$1")}"}`;

function entriesOf(text: string): [string, unknown][] | undefined {
  try {
    const value = parseExactJson(text);
    // Also refuses what is nested too deeply to be written out again.
    JSON.stringify(value);
    return value && typeof value === "object" && !Array.isArray(value) ? Object.entries(value) : undefined;
  } catch {
    return undefined;
  }
}
