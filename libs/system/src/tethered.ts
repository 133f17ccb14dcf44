import { spawn } from "node:child_process";
import type { Readable } from "node:stream";

// The shell holds the far end of our pipe, which the kernel closes however we end, kill -9 included.
const TETHER = `
exec 9<&0
"$@" </dev/null 9<&- &
program=$!
{ read -r _ <&9; kill "$program"; } >/dev/null 2>&1 &
watcher=$!
wait "$program"
status=$?
kill "$watcher" 2>/dev/null
exit "$status"`;

export interface TetheredOptions {
  env?: NodeJS.ProcessEnv;
  /** A file descriptor that stays open for as long as the program runs, such as a lock on its data. */
  holdFd?: number;
}

export interface TetheredProcess {
  /** Standard error. It must be read or resumed, or the program blocks. */
  stderr: Readable;
  /** The exit status; 127 means that the program was not found. */
  exited: Promise<number>;
  /** Sends SIGTERM and waits for the end. */
  stop(): Promise<void>;
}

/** Starts a helper program that cannot outlive this process, and that Ctrl-C does not reach before we are done with it. */
export function spawnTethered(program: string, args: string[], { env, holdFd }: TetheredOptions = {}): TetheredProcess {
  const shell = spawn("/bin/sh", ["-c", TETHER, "sh", program, ...args], {
    env,
    detached: true,
    stdio: ["pipe", "ignore", "pipe", holdFd ?? "ignore"],
  });
  const { stdin, stderr } = shell;
  if (!stdin || !stderr) throw new Error(`Could not start ${program}.`);
  const exited = new Promise<number>((resolve) => {
    shell.once("error", () => resolve(127));
    shell.once("close", (status) => resolve(status ?? 1));
  });
  return {
    stderr,
    exited,
    async stop() {
      stdin.destroy();
      await exited;
    },
  };
}
