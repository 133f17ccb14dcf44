import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Writable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished } from "vitest";
import { Cli } from "../../services/cli/src/cli.ts";
import { Output } from "../../services/cli/src/output.ts";
import { execute } from "../../services/cli/src/program.ts";
import { CUEBUS, newFolder, spawnCuebus } from "../support/index.ts";

export const ROOT = join(import.meta.dirname, "../..");
export const ANY_PORTS = ["--grpc", "127.0.0.1:0", "--http", "127.0.0.1:0"];

/** A folder with these files, for the length of a test. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const folder = newFolder();
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** The command line in this process, which spares the start of a Node. `done` gives all that it printed. */
export function startHere(args: string[], env: Record<string, string>) {
  const printed = { stdout: "", stderr: "" };
  const sink = (name) =>
    new Writable({
      write(chunk, _encoding, done) {
        printed[name] += chunk;
        done();
      },
    }) as NodeJS.WriteStream;
  const cli = new Cli(new Output(sink("stdout"), sink("stderr")), env);
  return { cli, printed, done: execute(cli, args).then((status) => ({ status, ...printed })) };
}

export const runHere = (args: string[], env: Record<string, string>) => startHere(args, env).done;

/** The real command, which is killed with the test if it is still running. */
export function start(args: string[], env: Record<string, string>, cwd?: string) {
  const running = spawnCuebus(args, env, cwd);
  onTestFinished(() => running.kill());
  return running;
}

export async function run(args: string[], env: Record<string, string>, cwd?: string) {
  const running = start(args, env, cwd);
  return { status: await running.exited, stdout: running.stdout, stderr: running.stderr };
}

export async function startServe(args: string[], env: Record<string, string>) {
  const serve = start(["serve", "--json", ...ANY_PORTS, ...args], env);
  await expect.poll(() => serve.stdout || serve.child.exitCode, { timeout: 60_000 }).toBeTruthy();
  expect(serve.stdout, serve.stderr).not.toBe("");
  return Object.assign(serve, JSON.parse(serve.stdout) as { grpc: string; http: string });
}

export const jsonLines = (text: string) => text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));

/** The command lines of the processes that name a folder, as a stack and its NATS do their home. */
export function processesOf(folder: string): string[] {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const line = readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
      return line.includes(folder) ? `${pid} ${line}` : [];
    } catch {
      return [];
    }
  });
}

const PTY = `
import os, pty, sys
sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))`;

/** The real command on a real pseudo-terminal. */
export function startOnTerminal(args: string[], env: Record<string, string>, cwd?: string) {
  const { PATH, HOME, XDG_CACHE_HOME, CUEBUS_NATS_SERVER, CUEBUS_BWRAP } = process.env;
  const child = spawn("python3", ["-c", PTY, process.execPath, CUEBUS, ...args], {
    cwd,
    env: { PATH, HOME, XDG_CACHE_HOME, CUEBUS_NATS_SERVER, CUEBUS_BWRAP, TERM: "xterm-256color", ...env },
  });
  onTestFinished(() => void child.kill());
  let seen = 0;
  const terminal = {
    raw: "",
    get text() {
      return stripVTControlCharacters(terminal.raw);
    },
    exited: once(child, "close").then(([status]) => status),
    /** Waits for text that comes after all that was waited for before. */
    async shows(wanted: string) {
      await expect.poll(() => terminal.text.slice(seen), { timeout: 60_000 }).toContain(wanted);
      seen = terminal.text.indexOf(wanted, seen) + wanted.length;
    },
    type: (keys: string) => child.stdin.write(keys),
    /** As when its window is closed. */
    hangUp: () => child.kill("SIGKILL"),
  };
  child.stdout.setEncoding("utf8").on("data", (text) => {
    terminal.raw += text;
  });
  return terminal;
}
