// The example's programs and its temporary folder, which all go when it ends, however it does.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";

const running = new Set<ChildProcess>();
let ending: Promise<never> | undefined;

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => exit(128 + constants.signals[signal]));
}
process.on("uncaughtException", fail);

export const folder = mkdtempSync(join(tmpdir(), "support-desk-"));

/** Runs Node. In a group of its own, so that Ctrl-C leaves it to `exit`, which stops the programs in order. */
export function run(args: string[], env: NodeJS.ProcessEnv) {
  if (ending) throw new Error("The example is ending.");
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"], detached: true });
  running.add(child);
  child.once("exit", () => {
    running.delete(child);
    fail(new Error(`${args[0]} ended early.`));
  });
  return child;
}

export function exit(status = 0): Promise<never> {
  ending ??= (async () => {
    for (const child of [...running].reverse()) if (child.kill()) await once(child, "exit");
    rmSync(folder, { recursive: true, force: true });
    process.exit(status);
  })();
  return ending;
}

function fail(error: Error): void {
  if (!ending) console.error(error);
  void exit(1);
}
