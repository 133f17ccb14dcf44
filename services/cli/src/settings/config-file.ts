import { messageOf } from "@cuebus/system";
import { UsageError } from "../errors.ts";
import { readTextFile } from "../input.ts";
import { ROWS } from "./table.ts";

/** The keys and values of a YAML file, which JSON is too. A key that is no setting is refused. */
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

/** JSON or YAML. A fault is told by its line alone, since the line may hold a secret. */
export async function readDataFile(file: string): Promise<unknown> {
  const [text, { LineCounter, parse, YAMLError }] = await Promise.all([readTextFile(file), import("yaml")]);
  const lineCounter = new LineCounter();
  try {
    return parse(text, { lineCounter, prettyErrors: false, logLevel: "error" });
  } catch (error) {
    const line = error instanceof YAMLError ? `, line ${lineCounter.linePos(error.pos[0]).line}` : "";
    throw new UsageError(`${file}${line}: ${messageOf(error)}.`);
  }
}
