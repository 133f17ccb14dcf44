import { defaultOf, ROWS, type Row, valueIn, written } from "@cuebus/server/settings";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { oneLine, table } from "../display/text.ts";

export function register(program: Command, cli: Cli): void {
  program
    .command("settings")
    .description("List every setting, with its value and where that comes from")
    .argument("[word]", "Only those that mention this, each with its flag, variable and meaning")
    .action((word: string | undefined) => {
      const { settings, given } = cli.configuration;
      const mentions = ({ key, flag, variables, description }: Row): boolean =>
        [key, flag, ...variables, description]
          .join(" ")
          .toLowerCase()
          .includes(word?.toLowerCase() ?? "");
      const entries = ROWS.filter(mentions).map((row) => {
        const { key, flag, variables, description, isSecret } = row;
        const set = given[key];
        const shown = row.kind === "text" ? set?.value : valueIn(settings, row);
        const value = set ? (isSecret ? "[secret]" : shown) : defaultOf(row);
        return { key, value, source: set?.source ?? "default", flag, variable: variables[0], description };
      });
      if (cli.out.json) return entries.forEach((entry) => void cli.out.data(entry));
      if (entries.length === 0) return cli.out.note("No setting mentions that.");
      if (word) {
        const paragraphs = entries.map(
          ({ key, value, source, flag, variable, description }) =>
            `${key}: ${written(value) || "not set"} (${source})\n  ${flag}, ${variable}\n  ${description}`,
        );
        return cli.out.result(paragraphs.join("\n\n"));
      }
      const rows = entries.map(({ key, value, source }) => [
        key,
        oneLine(written(value), 50),
        given[key] ? source : "",
      ]);
      cli.out.result(table([["KEY", "VALUE", "FROM"], ...rows]));
    });
}
