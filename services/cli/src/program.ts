import { readFileSync } from "node:fs";
import { explain, maskSecrets } from "@cuebus/system";
import { Command, CommanderError } from "commander";
import type { Cli } from "./cli.ts";
import { COMMAND_FILES } from "./commands/index.ts";
import { resolveTaskIds } from "./commands/task-ids.ts";
import { EXIT, exitStatusOf, Interrupt, UsageError } from "./errors.ts";
import { addSettingFlags } from "./setting-flags.ts";

const ASKS_ABOUT_PROGRAM = /^(-h|--help|-V|--version|--json|--)$/;

const AFTERWORD = `
On a terminal, "cuebus" with no command is "cuebus chat".
A task's id may be cut to a unique prefix, and "last" is the newest task.
Each setting is a flag, a variable and a key of the configuration file: "cuebus settings" lists them.
Exit status: 0 done, 1 failed, 2 wrong usage, 3 the task waits for a person and there is no terminal.`;

/** Carries out a command line, and gives its exit status. */
export async function execute(cli: Cli, given: string[]): Promise<number> {
  try {
    const args = cli.out.isConversable && namesNoCommand(given) ? ["chat", ...given] : given;
    await (await createProgram(cli, args)).parseAsync(args, { from: "user" });
    return cli.status;
  } catch (thrown) {
    if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? 0 : EXIT.usage;
    const error: unknown = cli.signal.aborted ? cli.signal.reason : thrown;
    if (error instanceof Interrupt) return error.status;
    cli.out.screen.status("");
    cli.out.note(maskSecrets(explain(error), cli.secrets), "red");
    return exitStatusOf(error);
  } finally {
    await cli.close();
  }
}

/** Only flags, and none that asks about the program. */
function namesNoCommand(args: string[]): boolean {
  const probe = new Command().exitOverride().configureOutput({ writeErr() {} });
  addSettingFlags(probe);
  try {
    return probe.parseOptions(args).operands.length === 0 && !args.some((word) => ASKS_ABOUT_PROGRAM.test(word));
  } catch {
    // The program itself says what is wrong.
    return false;
  }
}

/** Commander's own `help` reads one name, and so stops at a command that has commands of its own. */
function addHelpCommand(program: Command): void {
  program
    .command("help")
    .description("Show the help of a command, such as: help api add")
    .argument("[command...]")
    .action((names: string[]) => {
      let command = program;
      for (const [index, name] of names.entries()) {
        const inner = command.commands.find((candidate) => candidate.name() === name);
        const outer = ["cuebus help", ...names.slice(0, index)].join(" ");
        if (!inner)
          throw new UsageError(`There is no command "${names.slice(0, index + 1).join(" ")}". See "${outer}".`);
        command = inner;
      }
      command.help();
    });
}

async function createProgram(cli: Cli, args: string[]): Promise<Command> {
  const { version } = JSON.parse(readFileSync(new URL("../../../package.json", import.meta.url), "utf8"));
  const program = new Command("cuebus")
    .description("Runs long agent tasks, each in a sandboxed workspace.")
    .version(version)
    .option("--json", "Print the API's messages as JSON, one a line")
    .addHelpText("after", AFTERWORD)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: (text) => cli.out.result(text), writeErr: (text) => cli.out.note(text.trimEnd()) })
    .exitOverride()
    .hook("preAction", async (_, command) => {
      // Help must come even where a setting is wrong.
      if (command.name() === "help") return;
      await cli.configure(program.opts());
      await resolveTaskIds(cli, command);
    });
  addSettingFlags(program);

  // Only the files of commands that the line names are loaded, unless all may have to be listed.
  const named = COMMAND_FILES.filter(({ names }) => names.some((name) => args.includes(name)));
  const listsAll = named.length === 0 || args.some((word) => /^(help|--help|-h)$/.test(word));
  const files = await Promise.all((listsAll ? COMMAND_FILES : named).map(({ load }) => load()));
  for (const { register } of files) register(program, cli);
  addHelpCommand(program);
  return program;
}
