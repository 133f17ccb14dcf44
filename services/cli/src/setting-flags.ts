import { ROWS } from "@cuebus/server/settings";
import { type Command, Option } from "commander";

/** Help shows these; `cuebus settings` lists all. */
const USUAL: Record<string, string> = { home: "DIR", url: "HOST:PORT", model: "NAME" };

export function addSettingFlags(program: Command): void {
  program.option("--config <FILE>", "The configuration file. By default config.yaml in the home");
  for (const { key, flag, kind, description } of ROWS) {
    const flags = kind === "boolean" ? [flag, flag.replace("--", "--no-")] : [`${flag} <${USUAL[key] ?? "VALUE"}>`];
    for (const text of flags) program.addOption(new Option(text, description).hideHelp(!(key in USUAL)));
  }
}
