import { constants } from "node:os";
import { Cli } from "./cli.ts";
import { EXIT, Interrupt } from "./errors.ts";
import { Output } from "./output.ts";
import { execute } from "./program.ts";

const { stdout, stderr } = process;
const cli = new Cli(new Output(stdout, stderr), process.env);

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  const status = 128 + constants.signals[signal];
  process.on(signal, () => {
    if (signal === "SIGINT" && cli.onCtrlC) return cli.onCtrlC();
    // A second one does not wait, nor does one that finds nothing to wind up. A stack that was ours alone still ends.
    if (cli.signal.reason instanceof Interrupt || !cli.hasWorkToClose) process.exit(status);
    cli.abort(new Interrupt(status));
  });
}
stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader that has had enough, such as `head`, is no failure.
  if (error.code === "EPIPE") return cli.abort(new Interrupt(0));
  if (!process.exitCode) cli.out.note(`Cannot write the result: ${error.message}`, "red");
  process.exitCode = EXIT.failed;
  cli.abort(new Interrupt(EXIT.failed));
});
stderr.on("error", () => {});

const status = await execute(cli, process.argv.slice(2));
// What is still queued for a pipe would be lost by an exit.
await Promise.all([stdout, stderr].map((stream) => new Promise((done) => stream.write("", done))));
process.exit(status || process.exitCode);
