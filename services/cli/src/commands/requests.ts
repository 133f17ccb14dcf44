import { InputKind, OpenInputRequest } from "@cuebus/protocol/api";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { enumWord, time } from "../display/figures.ts";
import { oneLine } from "../display/text.ts";

const COLUMNS: Record<string, (open: OpenInputRequest) => string> = {
  TASK: ({ task }) => task?.id ?? "",
  REQUEST: ({ request }) => request?.id ?? "",
  KIND: ({ request }) => enumWord(InputKind, request?.kind),
  SINCE: ({ request }) => time(request?.createTime),
  USER: ({ task }) => oneLine(task?.config?.user ?? ""),
  TITLE: ({ task }) => oneLine(task?.title ?? "", 60),
};

export function register(program: Command, cli: Cli): void {
  program
    .command("requests")
    .description("List what tasks wait for a person to answer, the oldest first")
    .action(async () => {
      const open = await Array.fromAsync((await cli.connect()).listInputRequests());
      cli.out.list(OpenInputRequest, open, COLUMNS, "No task waits for a person.");
      if (open.length > 0 && !cli.out.json) cli.out.note('"cuebus get TASK" shows each whole, and how to answer it.');
    });
}
