import { readFileSync } from "node:fs";
import { maskSecrets } from "@cuebus/system";
import { Command, CommanderError } from "commander";
import type { Cli } from "./cli.ts";
import { COMMAND_FILES } from "./commands/index.ts";
import { EXIT, exitStatusOf, explain, Interrupt } from "./errors.ts";
import { addSettingFlags } from "./settings/flags.ts";

const AFTERWORD = `
Each setting is a flag, a variable and a key of the configuration file: "cuebus settings" lists them.
Exit status: 0 done, 1 failed, 2 wrong usage, 3 the task waits for a person and there is no terminal.`;

/** Carries out a command line, and gives its exit status. */
export async function execute(cli: Cli, args: string[]): Promise<number> {
  try {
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
    .hook("preAction", () => cli.configure(program.opts()));
  addSettingFlags(program);

  // Only the files of commands that the line names are loaded, unless all may have to be listed.
  const named = COMMAND_FILES.filter(({ names }) => names.some((name) => args.includes(name)));
  const listsAll = named.length === 0 || args.some((word) => /^(help|--help|-h)$/.test(word));
  const files = await Promise.all((listsAll ? COMMAND_FILES : named).map(({ load }) => load()));
  for (const { register } of files) register(program, cli);
  return program;
}
