import type { Command } from "commander";
import type { Cli } from "../cli.ts";

export function register(program: Command, cli: Cli): void {
  program
    .command("demo")
    .description("See a planner at work, with no key and no download: only the model is scripted")
    .option("--keep", "With no terminal: leave the approval to the console, and keep that open until interrupted")
    .action(async (flags: { keep?: boolean }) => {
      const { runDemo } = await import("../demo/demo.ts");
      process.exitCode = await runDemo(cli, flags);
    });
}
