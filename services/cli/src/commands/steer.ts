import { textOf } from "@cuebus/client/source";
import { Task } from "@cuebus/protocol/api";
import { type Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { UsageError } from "../errors.ts";
import { limitsText } from "../follow/lines.ts";
import { textArgument } from "../input.ts";
import { isIdle } from "./tasks.ts";
import { addLimitFlags, commaList, type LimitFlags, limitsOf } from "./values.ts";

interface AnswerFlags {
  request?: string;
  approve?: boolean;
  deny?: boolean;
}

export function register(program: Command, cli: Cli): void {
  function confirm(task: Task, text: string): void {
    cli.out.message(Task, task);
    cli.out.note(text);
    if (isIdle(task)) cli.out.note(textOf(task.status?.message));
  }

  program
    .command("send")
    .description("Steer a task: its agent reads the message at its next step")
    .argument("<id>")
    .argument("<text...>", 'The message, or "-" to read it from standard input')
    .action(async (id: string, words: string[]) => {
      const text = await textArgument(words, "message");
      confirm(await (await cli.connect()).task(id).send(text), "Sent.");
    });

  program
    .command("answer")
    .description("Answer a task's question, or approve or deny what it asks for")
    .argument("<id>")
    .argument("[text...]", "The answer to a question or, with --deny, a remark for the agent")
    .option("--request <ID>", "Which request, if several are open")
    .addOption(new Option("--approve", "Approve it").conflicts("deny"))
    .option("--deny", "Deny it")
    .action(async (taskId: string, words: string[], { request, approve, deny }: AnswerFlags) => {
      if (words.length === 0 && !approve && !deny)
        throw new UsageError("Give --approve, --deny, or the answer's text.");
      if (words.length > 0 && approve)
        throw new UsageError('--approve takes no text. Use "cuebus send" for a message.');
      const text = words.length > 0 ? await textArgument(words, "answer") : "";
      const task = (await cli.connect()).task(taskId);
      if (approve) confirm(await task.approve(request), "Approved.");
      else if (deny) confirm(await task.deny(request, text), "Denied.");
      else confirm(await task.answer(text, request), "Answered.");
    });

  program
    .command("allow")
    .description("Let a task that has not ended reach more hosts, as --allow-host does")
    .argument("<id>")
    .argument("<hosts...>", "HOST or *.DOMAIN, either with :PORT")
    .action(async (id: string, words: string[]) => {
      const task = await (await cli.connect()).task(id).allowHosts(commaList(words.join()));
      confirm(task, `Hosts: ${task.allowedHosts.join(", ")}`);
    });

  addLimitFlags(program.command("limit"))
    .description("Replace some of a task's limits; one that has paused at a limit goes on")
    .argument("<id>")
    .action(async (id: string, flags: LimitFlags) => {
      const limits = limitsOf(flags);
      if (!limits) throw new UsageError("Give --max-steps, --max-tokens, --max-cost or --max-time.");
      const task = await (await cli.connect()).task(id).setLimits(limits);
      confirm(task, `Limits: ${limitsText(task.limits ?? limits)}`);
    });
}
