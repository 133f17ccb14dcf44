// The real command, in processes of its own.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const CUEBUS = join(import.meta.dirname, "../../deploy/launcher/cuebus.mjs");

export interface Running {
  child: ChildProcess;
  stdout: string;
  stderr: string;
  /** Its exit status, or null after a signal. */
  exited: Promise<number | null>;
  kill(signal?: NodeJS.Signals): Promise<void>;
}

export const newFolder = (): string => mkdtempSync(join(tmpdir(), "cuebus-test-"));

/** Without the developer's own provider or cuebus settings, but for where programs are. */
export function ownEnvironment(): NodeJS.ProcessEnv {
  const isSetting = /^(OPENAI_|ANTHROPIC_|CUEBUS_(?!NATS_SERVER|BWRAP|LLAMA_SERVER))/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isSetting.test(name)));
}

export function spawnCuebus(
  args: string[],
  env: Record<string, string>,
  cwd?: string,
  stdin: "ignore" | "pipe" = "ignore",
): Running {
  const child = spawn(process.execPath, [CUEBUS, ...args], {
    cwd,
    env: { ...ownEnvironment(), ...env },
    stdio: [stdin, "pipe", "pipe"],
  });
  const running: Running = {
    child,
    stdout: "",
    stderr: "",
    exited: once(child, "close").then(([status]) => status),
    async kill(signal = "SIGKILL") {
      child.kill(signal);
      await running.exited;
    },
  };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      running[name] += text;
    });
  }
  return running;
}

/** `cuebus serve` on free ports, once it is ready. */
export async function spawnServe(roles: string, env: Record<string, string>): Promise<Running & { grpc: string }> {
  const addresses = ["--grpc", "127.0.0.1:0", "--http", "127.0.0.1:0"];
  const running = spawnCuebus(["serve", "--json", "--roles", roles, ...addresses], env);
  const ended = running.exited.then(() => Promise.reject(new Error(`serve ended: ${running.stderr}`)));
  await Promise.race([running.child.stdout && once(running.child.stdout, "data"), ended]);
  return Object.assign(running, { grpc: JSON.parse(running.stdout).grpc });
}
