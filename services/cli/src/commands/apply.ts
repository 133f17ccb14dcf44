import type { TaskHandle } from "@cuebus/client/source";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { saveTo } from "./files.ts";

export function register(program: Command, cli: Cli): void {
  program
    .command("apply")
    .description("Bring a task's changes into a folder")
    .argument("<id>")
    .argument("[dir]", "By default the current folder")
    .action(async (id: string, folder = ".") => {
      cli.status = await applyTo(cli, (await cli.connect()).task(id), folder);
    });
}

/** Says what was done, and gives the exit status. */
export async function applyTo(cli: Cli, task: TaskHandle, folder: string): Promise<number> {
  await saveTo(cli, task, folder, { changedOnly: true });
  return 0;
}
