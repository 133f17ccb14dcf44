import { statSync } from "node:fs";
import type { CuebusClient, JsonSchema, TaskHandle } from "@cuebus/client/source";
import { type Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { enumValue } from "../display/figures.ts";
import { UsageError } from "../errors.ts";
import { readTextFile, textArgument, unreadable } from "../input.ts";
import { readDataFile } from "../settings/config-file.ts";
import {
  addLimitFlags,
  commaList,
  INT32_MAX,
  type LimitFlags,
  limitsOf,
  pairs,
  repeated,
  wholeNumber,
} from "./values.ts";

const SKIPS_NAMED = 3;

export interface TaskFlags extends LimitFlags {
  file?: string[];
  instructions?: string;
  agent?: string;
  schema?: string;
  continue?: string;
  approve?: string;
  allow?: string[];
  allowHost?: string[];
  unattended?: boolean;
  compaction?: string;
  contextLimit?: number;
  user?: string;
  metadata?: Record<string, string>;
  requestId?: string;
}

export function addTaskFlags(command: Command): Command {
  const choice = (flag: string, description: string, choices: string[]): Option =>
    new Option(flag, description).choices(choices);
  command
    .argument("<text...>", 'The task, or "-" to read it from standard input')
    .option("-f, --file <PATH>", 'A file or folder for the workspace; "." is all of this folder. Repeatable', repeated)
    .option("--instructions <FILE>", "Standing instructions, which are cached across tasks")
    .addOption(choice("--agent <NAME>", "The agent that takes the task", ["executor", "planner"]))
    .option("--schema <FILE>", "A JSON Schema that the result must fit")
    .option("--continue <ID>", "Follow up a task that has ended, with its history and files");
  return addLimitFlags(command)
    .addOption(choice("--approve <WHEN>", "What needs approval; by default writes", ["never", "writes", "always"]))
    .option("--allow <API[.OPERATION]>", "Approve an API, or one operation, ahead. Repeatable", commaList)
    .option("--allow-host <HOST>", "Let commands reach this host. Repeatable", commaList)
    .option("--unattended", "Refuse every request for input at once, so that the task never waits")
    .option("--no-unattended", "For a follow-up: ask again, though the earlier task did not")
    .addOption(choice("--compaction <POLICY>", "When the prompt is compacted", ["economy", "threshold"]))
    .option("--context-limit <TOKENS>", "The size that the prompt is kept under", wholeNumber(1, INT32_MAX))
    .option("--user <NAME>", "Whose task this is, and whose memories apply")
    .option("--metadata <KEY=VALUE>", "A label of your own, which no model sees. Repeatable", pairs)
    .option("--request-id <ID>", "Submitting again with the same one gives the same task")
    .option("--no-review", "Propose no memories afterwards");
}

/** Reads and checks all that a task is made of before anything is started. What it returns submits the task. */
export async function prepareTask(
  cli: Cli,
  words: string[],
  flags: TaskFlags,
): Promise<(client: CuebusClient) => Promise<TaskHandle<unknown>>> {
  const text = await textArgument(words, "task");
  const instructions = flags.instructions === undefined ? undefined : await readTextFile(flags.instructions);
  const schema = flags.schema === undefined ? undefined : await readSchema(flags.schema);
  for (const path of flags.file ?? []) {
    try {
      statSync(path);
    } catch (error) {
      throw unreadable(path, error as Error);
    }
  }

  return async (client) => {
    const { ApprovalPolicy, CompactionPolicy } = await import("@cuebus/protocol/api");
    const { settings, given } = cli.configuration;
    const skipped = new Set<string>();
    if (flags.file) cli.out.screen.status("Sending the files");
    const task = await client.submit(text, {
      files: flags.file,
      skipFolders: settings.sandbox.unstoredFolders,
      onSkip: (path) => skipped.add(path),
      instructions: instructions?.trim(),
      schema,
      agent: flags.agent,
      continueTaskId: flags.continue,
      model: settings.models.model,
      limits: limitsOf(flags),
      approval: enumValue(ApprovalPolicy, flags.approve),
      allow: flags.allow,
      allowHosts: flags.allowHost,
      unattended: flags.unattended,
      compaction: enumValue(CompactionPolicy, flags.compaction),
      contextLimit: flags.contextLimit,
      user: flags.user,
      metadata: flags.metadata,
      requestId: flags.requestId,
      // `--no-review` is the flag of the setting.
      review: given.review && settings.gateway.review,
    });
    cli.out.screen.status("");
    if (skipped.size > 0) {
      const more = skipped.size > SKIPS_NAMED ? ` and ${skipped.size - SKIPS_NAMED} more` : "";
      cli.out.note(
        `Not sent, as workspaces do not store them: ${[...skipped].slice(0, SKIPS_NAMED).join(", ")}${more}.`,
      );
    }
    return task;
  };
}

async function readSchema(file: string): Promise<JsonSchema> {
  const schema = await readDataFile(file);
  if (typeof schema === "object" && schema !== null && !Array.isArray(schema)) return schema as JsonSchema;
  throw new UsageError(`${file} must hold a JSON Schema, such as {"type": "object"}.`);
}
