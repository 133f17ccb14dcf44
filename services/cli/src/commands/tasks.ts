import { hasEnded, textOf } from "@cuebus/client/source";
import { AgentKind, Task, TaskState } from "@cuebus/protocol/api";
import { type Command, InvalidArgumentError } from "commander";
import type { Cli } from "../cli.ts";
import { count, dollars, enumValue, enumWord, time, totals } from "../display/figures.ts";
import { oneLine } from "../display/text.ts";
import { limitsText, planLines } from "../follow/lines.ts";
import { describeRequest, howToAnswer, withWholeRequests } from "../follow/requests.ts";
import { commaList, INT32_MAX, milliseconds, pairs, wholeNumber } from "./values.ts";

const STATES = ["submitted", "working", "input-required", "stopped", "completed", "failed", "canceled"];
/** Of a table. JSON is for programs, which get every task. */
const DEFAULT_ROWS = 50;

interface ListFlags {
  state?: string[];
  since?: number;
  search?: string;
  user?: string;
  metadata?: Record<string, string>;
  context?: string;
  id?: string[];
  limit?: number;
}

/** Whether nothing works on it, though it waits for no answer. Its status then says what would. */
export const isIdle = ({ status }: Task): boolean => status?.reason === "STOPPED" || status?.reason === "NOT_SERVED";

export function stateOf(task: Task): string {
  const { state, reason } = task.status ?? {};
  if (reason === "STOPPED") return "stopped";
  return isIdle(task) && state === TaskState.TASK_STATE_WORKING ? "queued" : enumWord(TaskState, state);
}

export function register(program: Command, cli: Cli): void {
  program
    .command("get")
    .description("Show a task: its state, usage, plan, open requests and answer")
    .argument("<id>")
    .option("--body <REQUEST>", "Print only the whole body of a request whose approval leaves out some of it")
    .action(async (id: string, { body }: { body?: string }) => {
      const client = await cli.connect();
      if (body !== undefined)
        return cli.out.bytes(ReadableStream.from([await client.task(id).readArtifact(`body:${body}`)]));
      const task = await client.task(id).get();
      if (cli.out.json) return cli.out.message(Task, await withWholeRequests(client.task(id), task));
      const sections = [
        factsOf(task),
        task.plan
          ? planLines(task.plan)
              .map(({ text }) => oneLine(text))
              .join("\n")
          : "",
      ];
      for (const request of task.status?.inputRequests ?? []) {
        sections.push(`${await describeRequest(client.task(id), request)}\n${howToAnswer(id, request)}`);
      }
      if (task.status?.state === TaskState.TASK_STATE_COMPLETED) sections.push(await client.task(id).result());
      else if (hasEnded(task) || !task.status?.inputRequests.length) sections.push(textOf(task.status?.message));
      cli.out.result(sections.filter(Boolean).join("\n\n"));
    });

  program
    .command("list")
    .description("List tasks, the one that changed last first")
    .option("--state <A,B>", `Of ${STATES.join(", ")}`, states)
    .option("--since <DURATION>", "Whose state changed within this long", milliseconds)
    .option("--search <TEXT>", "Whose title holds these words, or whose id begins so")
    .option("--user <NAME>", "Of this user")
    .option("--metadata <KEY=VALUE>", "With this label. Repeatable", pairs)
    .option("--context <ID>", "A task and its follow-ups")
    .option("--id <A,B>", "Only these, each by its whole id", commaList)
    .option(
      "--limit <N>",
      `At most this many; by default ${DEFAULT_ROWS}, or all with --json`,
      wholeNumber(1, INT32_MAX),
    )
    .action((flags: ListFlags) => list(cli, flags));

  program
    .command("cancel")
    .description("Stop a task, with all its agents and commands")
    .argument("<id>")
    .action(async (id: string) => {
      const client = await cli.connect();
      const task = await client.task(id).cancel();
      cli.out.message(Task, task, stateOf(task));
      // It is the registry that tells a remote agent.
      const agents = cli.isServed ? [] : await Array.fromAsync(client.listAgents());
      if (agents.some(({ kind }) => kind === AgentKind.AGENT_KIND_A2A))
        await cli.connect(["registry"], { mustAgree: false });
    });

  program
    .command("delete")
    .description("Delete tasks that have ended, for good")
    .argument("<id...>")
    .action(async (ids: string[]) => {
      const client = await cli.connect();
      const keeping = new Map<string, string[]>();
      try {
        for (const id of ids) {
          keeping.set(id, (await client.task(id).delete()).keptFor);
          cli.out.note(`Deleted ${id}`);
        }
      } finally {
        // At the end, since the follow-ups may be among the ids.
        for (const [id, keptFor] of keeping) {
          const left = keptFor.filter((followUp) => !keeping.has(followUp));
          const text = `The text and files of ${id} stay in store until its follow-ups are deleted: ${left.join(" ")}`;
          if (left.length > 0) cli.out.note(text, "yellow");
        }
      }
    });
}

function states(text: string, earlier: string[] = []): string[] {
  const named = commaList(text).map((word) => word.toLowerCase().replaceAll("_", "-"));
  if (named.every((word) => STATES.includes(word) || Number(enumValue(TaskState, word)) > 0)) {
    return [...earlier, ...named];
  }
  throw new InvalidArgumentError(`Give some of ${STATES.join(", ")}.`);
}

async function list(cli: Cli, flags: ListFlags): Promise<void> {
  const { out } = cli;
  const { limit = out.json ? Number.POSITIVE_INFINITY : DEFAULT_ROWS } = flags;
  // To the API, a stopped task is in the state that it had.
  const words = flags.state?.flatMap((word) => (word === "stopped" ? ["submitted", "working"] : word));
  const isWanted = (task: Task): boolean =>
    flags.state?.some((word) => word === stateOf(task) || word === enumWord(TaskState, task.status?.state)) ?? true;
  const tasks = (await cli.connect()).list({
    states: words?.flatMap((word) => enumValue(TaskState, word) ?? []),
    statusTimeAfter: flags.since ? new Date(Date.now() - flags.since) : undefined,
    titleContains: flags.search,
    user: flags.user,
    metadata: flags.metadata,
    contextId: flags.context,
    // An empty list would mean all, and a script whose variable is empty means none.
    taskIds: flags.id?.length === 0 ? [""] : flags.id,
    pageSize: Math.min(1000, limit + 1),
  });
  const shown: Task[] = [];
  let hasMore = false;
  for await (const task of tasks) {
    if (!isWanted(task)) continue;
    hasMore = shown.length === limit;
    if (hasMore) break;
    shown.push(task);
  }
  const columns: Record<string, (task: Task) => string> = {
    ID: (task) => task.id,
    STATE: stateOf,
    CHANGED: (task) => time(task.status?.updateTime),
    STEPS: (task) => count(task.steps),
    COST: (task) => dollars(task.usage?.costUsd),
    TASK: (task) => oneLine(task.title, 60),
  };
  out.list(Task, shown, columns, "There are no such tasks.");
  if (hasMore && !flags.limit) out.note("There are more: raise --limit.");
}

function factsOf(task: Task): string {
  const { status, config, feedback } = task;
  const facts = {
    Task: task.id,
    Title: task.title,
    State: stateOf(task) + (status?.reason && !isIdle(task) ? ` (${status.reason})` : ""),
    Agent: [config?.agent, config?.model].filter(Boolean).join(" on "),
    "Runs in": config?.environment && config.environment + (config.setup ? ", with a set-up script" : ""),
    User: config?.user,
    Continues: task.continuedTaskId,
    Created: time(task.createTime),
    Updated: time(task.updateTime),
    Usage: totals(task.steps, task.usage),
    Limits: task.limits && limitsText(task.limits),
    Hosts: task.allowedHosts.join(", "),
    Metadata: Object.entries(task.metadata)
      .map((pair) => pair.join("="))
      .join(", "),
    Rating: feedback && `${feedback.rating} of 5. ${feedback.comment}`,
  };
  return Object.entries(facts)
    .flatMap(([name, value]) => (value ? `${name.padEnd(10)}${oneLine(value)}` : []))
    .join("\n");
}
