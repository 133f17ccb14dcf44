import { readDataFile } from "@cuebus/system";
import { badSetting } from "../errors.ts";
import { ROWS } from "./table.ts";

/** The keys and values of a YAML or JSON file. A key that is no setting is refused. */
export async function readConfigFile(file: string): Promise<Record<string, unknown>> {
  const values = (await readDataFile(file)) ?? {};
  if (typeof values !== "object" || Array.isArray(values)) {
    throw badSetting(`${file} must hold settings as "key: value".`);
  }
  const unknown = Object.keys(values).find((key) => !ROWS.some((row) => row.key === key));
  if (unknown === undefined) return values as Record<string, unknown>;
  const bare = (name: string): string => name.toLowerCase().replace(/^cuebus_|[^a-z]/g, "");
  const meant = ROWS.find((row) => bare(row.key) === bare(unknown));
  const advice = meant ? `Write it as "${meant.key}".` : "`cuebus settings` lists them.";
  throw badSetting(`${file} has the key ${JSON.stringify(unknown.slice(0, 40))}, which is no setting. ${advice}`);
}
