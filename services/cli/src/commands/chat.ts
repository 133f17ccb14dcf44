import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { UsageError } from "../errors.ts";
import { addTaskFlags, type TaskFlags } from "./task-flags.ts";

export function register(program: Command, cli: Cli): void {
  const chat = program.command("chat").description("Talk about the current folder: each line is a follow-up");
  // Each turn is a task of its own, which one request id would rule out.
  for (const option of addTaskFlags(new Command()).options) if (option.long !== "--request-id") chat.addOption(option);
  chat.action(async (flags: TaskFlags) => {
    if (!cli.out.isConversable || cli.out.json) {
      throw new UsageError('A conversation needs a terminal, and has no --json. A script can use "run --continue ID".');
    }
    const { converse } = await import("../chat/conversation.ts");
    await converse(cli, flags);
  });
}
