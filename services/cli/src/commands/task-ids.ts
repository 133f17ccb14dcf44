// Wherever a command takes a task's id, it also takes a unique prefix of one, or "last".
import type { CuebusClient } from "@cuebus/client/source";
import type { Task } from "@cuebus/protocol/api";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { time } from "../display/figures.ts";
import { oneLine } from "../display/text.ts";
import { failure, UsageError } from "../errors.ts";

/** A first task's whole id is also a prefix of its follow-ups', and means itself. */
const WHOLE_ID = /^[0-9a-f]{16}(-[0-9a-f]{10})?$/;
const PREFIX = /^[0-9a-f][0-9a-f-]*$/;
const CANDIDATES_NAMED = 10;

type Field = "id" | "contextId";

/** The flags that name a task. Every argument that is called `id` does. */
const FLAGS: Record<string, Field> = { continue: "id", context: "contextId" };

/** Puts whole ids in their place before the command's action sees them, so that "last" is one task throughout. */
export async function resolveTaskIds(cli: Cli, command: Command): Promise<void> {
  async function resolve(text: string, field: Field): Promise<string> {
    // As from an unset variable. The API would take it for no id, and begin afresh.
    if (text === "") throw new UsageError("The task's id is empty.");
    if (text === "last") return (await lastTask(await cli.connect()))[field];
    if (WHOLE_ID.test(text)) return field === "contextId" ? text.replace(/-.*/, "") : text;
    return PREFIX.test(text) ? byPrefix(await cli.connect(), text, field) : text;
  }
  for (const [index, argument] of command.registeredArguments.entries()) {
    const given: string | string[] | undefined = command.processedArgs[index];
    if (argument.name() !== "id" || given === undefined) continue;
    const ids = await Array.fromAsync([given].flat(), (text) => resolve(text, "id"));
    command.processedArgs[index] = argument.variadic ? ids : ids[0];
  }
  for (const [flag, field] of Object.entries(FLAGS)) {
    const given: unknown = command.getOptionValue(flag);
    if (typeof given === "string") command.setOptionValue(flag, await resolve(given, field));
  }
}

/** Lists go by the last change of state. A task that was made after the first of them has also changed since. */
async function lastTask(client: CuebusClient): Promise<Task> {
  const [first] = (await client.tasks.listTasks({ pageSize: 1 })).tasks;
  if (!first) throw failure('There is no task yet for "last" to name.');
  let last = first;
  for await (const task of client.list({ statusTimeAfter: first.createTime, pageSize: 1000 })) {
    if (Number(task.createTime) > Number(last.createTime)) last = task;
  }
  return last;
}

/** With no match it gives the text back, and the gateway says that there is no such task. */
async function byPrefix(client: CuebusClient, prefix: string, field: Field): Promise<string> {
  const matches = new Map<string, Task>();
  for await (const task of client.list({ pageSize: 1000 }))
    if (task.id.startsWith(prefix)) matches.set(task[field], task);
  if (matches.size <= 1) return matches.keys().next().value ?? prefix;
  const lines = [...matches].map(
    ([id, task]) => `  ${id.padEnd(27)}  ${time(task.createTime)}  ${oneLine(task.title, 40)}`,
  );
  const more = lines.length > CANDIDATES_NAMED ? [`  and ${lines.length - CANDIDATES_NAMED} more`] : [];
  const heading = `"${prefix}" begins the ids of several tasks. Give more of one, or "last":`;
  throw new UsageError([heading, ...lines.slice(0, CANDIDATES_NAMED), ...more].join("\n"));
}
