import { WORKERS } from "@cuebus/server/home";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import type { FollowOptions } from "../follow/follow.ts";
import { connectToRun } from "./connect-to-run.ts";
import { addTaskFlags, prepareTask, type TaskFlags } from "./task-flags.ts";

type FollowFlags = Pick<FollowOptions, "out" | "quiet" | "after">;

const loadFollow = () => import("../follow/follow.ts");

function addFollowFlags(command: Command): Command {
  return command
    .option("--out <DIR>", "Merge the task's changes into this folder at its end, as apply does")
    .option("-q, --quiet", "Show no progress");
}

export function register(program: Command, cli: Cli): void {
  addFollowFlags(addTaskFlags(program.command("run")))
    .description("Submit a task, follow it, and print the answer")
    .action(async (words: string[], flags: TaskFlags & FollowFlags) => {
      const submit = await prepareTask(cli, words, flags);
      const client = await connectToRun(cli, flags);
      const [{ id }, { follow }] = await Promise.all([submit(client), loadFollow()]);
      await cli.carryOn(id);
      cli.status = await follow(cli, client, id, { ...flags, isNew: true });
    });

  addTaskFlags(program.command("submit"))
    .description("Submit a task, and print its id")
    .action(async (words: string[], flags: TaskFlags) => {
      const submit = await prepareTask(cli, words, flags);
      const task = await submit(await cli.connect([], { mustAgree: true }));
      if (cli.out.json) cli.out.message((await import("@cuebus/protocol/api")).Task, await task.get());
      else cli.out.result(task.id);
      if (!cli.isServed) {
        cli.out.note(
          `The task is queued, as no service stays running. "cuebus watch ${task.id}" or "cuebus serve" runs it.`,
        );
      }
    });

  addFollowFlags(program.command("watch"))
    .description("Follow a task to its end, resuming it if it was stopped or has no service")
    .argument("<id>")
    .option("--after <CURSOR>", "Only the events after this one")
    .action(async (id: string, flags: FollowFlags) => {
      const client = await cli.connect();
      const [{ follow }, { hasEnded }] = await Promise.all([loadFollow(), import("@cuebus/client/source")]);
      if (!hasEnded(await client.task(id).get())) {
        await cli.connect(WORKERS);
        await cli.carryOn(id);
      }
      cli.status = await follow(cli, client, id, { ...flags, isNew: false });
    });
}
