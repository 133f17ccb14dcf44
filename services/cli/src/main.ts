import { constants } from "node:os";
import { maskSecrets } from "@cuebus/system";
import { CommanderError } from "commander";
import { Cli } from "./cli.ts";
import { Screen } from "./display/screen.ts";
import { EXIT, exitStatusOf, explain, Interrupt } from "./errors.ts";
import { createProgram } from "./program.ts";

const args = process.argv.slice(2);
const cli = new Cli(new Screen(process.stderr));

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  const status = 128 + constants.signals[signal];
  // A second one does not wait. The stack, if it was ours alone, still ends.
  process.on(signal, () =>
    cli.signal.reason instanceof Interrupt ? process.exit(status) : cli.abort(new Interrupt(status)),
  );
}
// A reader that has had enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  cli.abort(error.code === "EPIPE" ? new Interrupt(0) : error),
);
process.stderr.on("error", () => {});

function report(thrown: unknown): number {
  if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? 0 : EXIT.usage;
  const error: unknown = cli.signal.aborted ? cli.signal.reason : thrown;
  if (error instanceof Interrupt) return error.status;
  cli.out.note(maskSecrets(explain(error), cli.secrets), "red");
  return exitStatusOf(error);
}

try {
  const program = await createProgram(cli, args);
  await program.parseAsync(args, { from: "user" });
} catch (error) {
  process.exitCode = report(error);
}
await cli.close();
// What is still queued for a pipe would be lost by an exit.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
process.exit();
