import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { milliseconds } from "./values.ts";

export function register(program: Command, cli: Cli): void {
  program
    .command("demo")
    .description("See a planner at work, with no key and no download: only the model is scripted")
    .option("--keep", "With no terminal: leave the approval to the console, and keep that open until interrupted")
    .option(
      "--pace <DURATION>",
      "How long each reply takes. By default slow enough to follow, if anyone does",
      milliseconds,
    )
    .action(async (flags: { keep?: boolean; pace?: number }) => {
      const { runDemo } = await import("../demo/demo.ts");
      cli.status = await runDemo(cli, flags);
    });
}
