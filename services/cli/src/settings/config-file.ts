import { messageOf } from "@cuebus/system";
import { UsageError } from "../errors.ts";
import { readTextFile } from "../input.ts";
import { ROWS } from "./table.ts";

/** The keys and values of a YAML or JSON file. A key that is no setting is refused. */
export async function readConfigFile(file: string): Promise<Record<string, unknown>> {
  const values = (await readDataFile(file)) ?? {};
  if (typeof values !== "object" || Array.isArray(values)) {
    throw new UsageError(`${file} must hold settings as "key: value".`);
  }
  const unknown = Object.keys(values).find((key) => !ROWS.some((row) => row.key === key));
  if (unknown === undefined) return values as Record<string, unknown>;
  const bare = (name: string): string => name.toLowerCase().replace(/^cuebus_|[^a-z]/g, "");
  const meant = ROWS.find((row) => bare(row.key) === bare(unknown));
  const advice = meant ? `Write it as "${meant.key}".` : "`cuebus settings` lists them.";
  throw new UsageError(`${file} has the key ${JSON.stringify(unknown.slice(0, 40))}, which is no setting. ${advice}`);
}

/** JSON or YAML; null if it is empty. A fault is told without the text around it, which may hold a secret. */
export async function readDataFile(file: string): Promise<unknown> {
  const text = await readTextFile(file);
  if (!text.trim()) return null;
  // Read as YAML, a comment or a curly quote in JSON would become part of a key, and a schema would check less.
  const isJson = /\.json$/i.test(file) || (!/\.ya?ml$/i.test(file) && /^\s*\{/.test(text));
  return isJson ? parseJson(text, file) : parseYaml(text, file);
}

function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const fault = messageOf(error).replace(/(, |^)(\.\.\.)?".*| (in JSON )?at position \d+/s, "");
    throw new UsageError(`${file} is not JSON${fault && `: ${fault}`}.`);
  }
}

async function parseYaml(text: string, file: string): Promise<unknown> {
  const { LineCounter, parse, YAMLError } = await import("yaml");
  const lineCounter = new LineCounter();
  try {
    return parse(text, { lineCounter, prettyErrors: false, logLevel: "error" });
  } catch (error) {
    const line = error instanceof YAMLError ? `, line ${lineCounter.linePos(error.pos[0]).line}` : "";
    throw new UsageError(`${file}${line}: ${messageOf(error).replace(/: \S.*/s, "")}.`);
  }
}
