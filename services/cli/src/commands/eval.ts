import { existsSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import type { Cli } from "../cli.ts";
import type { Evaluation } from "../eval/evaluate.ts";
import { addLimitFlags, commaList, INT32_MAX, type LimitFlags, wholeNumber } from "./values.ts";

const STARTER_SUITE = join(import.meta.dirname, "../../suites/starter.jsonl");
const MAX_PARALLEL = 1_000;

type Flags = LimitFlags &
  Pick<Evaluation, "agent" | "compaction" | "contextLimit" | "shareCache" | "only" | "parallel"> & {
    results?: string;
    report?: boolean;
  };

function several<Value>(read: (text: string) => Value): (text: string, earlier?: Value[]) => Value[] {
  return (text, earlier = []) => [...earlier, read(text)];
}

const oneOf = (...choices: string[]) =>
  several((text) => {
    if (choices.includes(text)) return text;
    throw new InvalidArgumentError(`Give ${choices.join(" or ")}, and repeat the flag for both.`);
  });

export function register(program: Command, cli: Cli): void {
  // `--model` is the flag of a setting, which keeps only the last.
  const models: string[] = [];
  program.on("option:model", (name: string) => models.push(name.trim()));

  const command = program
    .command("eval")
    .description("Run a suite of tasks, and compare models or settings. Repeat --model, or another flag, to compare")
    .argument("[suite]", "A file of JSON Lines. By default the suite that comes with cuebus")
    .option("--compaction <POLICY>", "economy or threshold. Repeatable", oneOf("economy", "threshold"))
    .option(
      "--context-limit <TOKENS>",
      "The size that the prompt is kept under. Repeatable",
      several(wholeNumber(1, INT32_MAX)),
    )
    .option("--agent <NAME>", "executor, planner or one of your own. Repeatable", commaList)
    .option("--only <ID>", "Just this task. Repeatable", commaList)
    .option("--parallel <N>", "Tasks at once. By default 4, or 1 with a local model", wholeNumber(1, MAX_PARALLEL))
    .option("--results <FILE>", "Where results are kept, and a run goes on from. By default SUITE.results.jsonl here")
    .option("--share-cache", "Give all variants the same prompts, though one then gains from another's cache")
    .option("--report", "Run nothing, and report on all that the file of results holds");
  addLimitFlags(command);
  // Nobody is there to let a task go on.
  for (const option of command.options) option.description = option.description.replace(/^Pause/, "Fail a task");
  command.action(async (suite: string = STARTER_SUITE, flags: Flags) => {
    const results = flags.results ?? `${suite === "-" ? "suite" : parse(suite).name}.results.jsonl`;
    const [{ evaluate, report }, { readResults }] = await Promise.all([
      import("../eval/evaluate.ts"),
      import("../eval/results.ts"),
    ]);
    if (flags.report) return report(cli, readResults(results).results);
    // The stack opens a model's file, and has another current folder.
    const named = models.map((name) => (/\.gguf$/i.test(name) && existsSync(name) ? resolve(name) : name));
    await evaluate(cli, {
      ...flags,
      suite,
      results,
      models: named.length > 0 ? named : [cli.settings.models.model],
      modelIsDefault: named.length === 0,
      settingFlags: program.opts(),
    });
  });
}
