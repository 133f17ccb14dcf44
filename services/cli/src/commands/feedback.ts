import { allPages, textOf } from "@cuebus/client/source";
import { Task, TaskState } from "@cuebus/protocol/api";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { time } from "../display/figures.ts";
import { oneLine } from "../display/text.ts";
import { stateOf } from "./tasks.ts";
import { wholeNumber } from "./values.ts";

interface Range {
  minRating?: number;
  maxRating?: number;
}

const rating = wholeNumber(1, 5);

export function register(program: Command, cli: Cli): void {
  const feedback = program.command("feedback").description("Rate tasks, and list or export the rated ones");
  const ranged = (name: string): Command =>
    feedback
      .command(name)
      .option("--min-rating <N>", "Only those rated at least this", rating)
      .option("--max-rating <N>", "Only those rated at most this", rating);
  async function* rated(range: Range): AsyncGenerator<Task> {
    const { tasks } = await cli.connect();
    yield* allPages(
      (pageToken) => tasks.listFeedback({ ...range, pageToken }),
      (page) => page.tasks,
    );
  }

  feedback
    .command("rate", { isDefault: true })
    .description('Rate a task that has ended. The word "rate" may be left out')
    .argument("<id>")
    .requiredOption("--rating <N>", "From 1, the worst, to 5", rating)
    .option("--comment <TEXT>", "What was good or wrong")
    .action(async (id: string, flags: { rating: number; comment?: string }) => {
      cli.out.message(Task, await (await cli.connect()).task(id).rate(flags.rating, flags.comment));
      cli.out.note(`Rated ${flags.rating} of 5.`);
    });

  ranged("list")
    .description("List the rated tasks")
    .action(async (range: Range) => {
      const columns: Record<string, (task: Task) => string | number> = {
        ID: (task) => task.id,
        RATING: (task) => task.feedback?.rating ?? "",
        RATED: (task) => time(task.feedback?.updateTime),
        TASK: (task) => oneLine(task.title, 40),
        COMMENT: (task) => oneLine(task.feedback?.comment ?? "", 60),
      };
      cli.out.list(Task, await Array.fromAsync(rated(range)), columns, "No such task has been rated.");
    });

  ranged("export")
    .description("Print each rated task with its whole text and answer, as JSON Lines")
    .action(async (range: Range) => {
      const client = await cli.connect();
      for await (const { id } of rated(range)) {
        const handle = client.task(id);
        const [task, text] = await Promise.all([handle.get(), handle.readText("message:task")]);
        const isCompleted = task.status?.state === TaskState.TASK_STATE_COMPLETED;
        cli.out.data({
          id,
          task: text,
          ...(isCompleted ? { answer: await handle.result() } : { failure: textOf(task.status?.message) }),
          rating: task.feedback?.rating,
          comment: task.feedback?.comment,
          state: stateOf(task),
          agent: task.config?.agent,
          model: task.config?.model,
          steps: task.steps,
          costUsd: task.usage?.costUsd,
        });
        await cli.out.drained();
      }
    });
}
