import type { ToolCall } from "../api/json.ts";

/** The argument that says most about a call. */
const HEADLINES = ["command", "instruction", "question", "query", "pattern", "path", "url", "action"];

export interface CallView {
  headline: string;
  /** Every argument, with strings as they are and not as JSON writes them. */
  fields: [name: string, value: string][];
}

export function viewCall({ arguments: text = "" }: ToolCall): CallView {
  const entries = entriesOf(text);
  if (!entries) return { headline: text, fields: [["arguments", text]] };
  const fields = entries.map(([name, value]): [string, string] => [
    name,
    typeof value === "string" ? value : JSON.stringify(value, null, 2),
  ]);
  const headline = HEADLINES.flatMap((wanted) => fields.filter(([name]) => name === wanted))[0]?.[1];
  const steps = entries.find(([name]) => name === "steps")?.[1];
  return { headline: headline ?? (Array.isArray(steps) ? `${steps.length} steps` : text), fields };
}

function entriesOf(text: string): [string, unknown][] | undefined {
  try {
    const value: unknown = JSON.parse(text);
    // Also refuses what is nested too deeply to be written out again.
    JSON.stringify(value);
    return value && typeof value === "object" && !Array.isArray(value) ? Object.entries(value) : undefined;
  } catch {
    return undefined;
  }
}
