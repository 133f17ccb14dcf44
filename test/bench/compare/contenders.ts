// The runtimes that are compared. The peers are installed in the cache folder, and are no part of the workspace.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { cacheFolder } from "@cuebus/tools";
import { CUEBUS } from "../../support/processes.ts";
import type { Step } from "../../support/script.ts";

const DRIVERS = join(import.meta.dirname, "../peers");

type Call = Step["calls"][number];

export interface Contender {
  /** Node's arguments, to which the task is added. */
  command(): string[];
  env?: Record<string, string>;
  /** The arguments that give it a folder of inputs, unless it works in the current folder anyway. */
  takes?(folder: string): string[];
  /** A workload's call, as this runtime names it. */
  translate?(call: Call): Call;
}

/** `addon` is a native package that only this driver needs. */
function peer(driver: string, addon?: string): string[] {
  const folder = join(cacheFolder(), "peers", hash("sha256", readFileSync(join(DRIVERS, "package.json"))).slice(0, 8));
  cpSync(DRIVERS, folder, { recursive: true });
  // With this Node's own headers, an addon builds without a download.
  const env = { ...process.env, npm_config_nodedir: resolve(process.execPath, "../..") };
  const npmOnce = (mark: string, ...args: string[]): void => {
    if (existsSync(join(folder, mark))) return;
    execFileSync("npm", args, { cwd: folder, env, stdio: ["ignore", 2, 2] });
    writeFileSync(join(folder, mark), "");
  };
  npmOnce("installed", "install", "--ignore-scripts", "--no-audit", "--no-fund");
  if (addon) npmOnce(`built-${addon}`, "rebuild", addon, "--build-from-source");
  return [join(folder, driver)];
}

function forDeepagents({ name, args }: Call): Call {
  if (name === "shell") return { name: "execute", args };
  const { path, content } = args as Record<string, string>;
  if (name === "file_read") return { name: "read_file", args: { file_path: path, limit: 2_000 } };
  return { name: "write_file", args: { file_path: path, content } };
}

const PI_NAMES: Record<string, string> = { shell: "bash", file_read: "read" };

const cuebus = (...flags: string[]): Contender => ({
  command: () => [CUEBUS, "run", ...flags],
  takes: (folder) => ["--file", folder],
});

const deepagents: Contender = { command: () => peer("deepagents.mjs", "better-sqlite3"), translate: forDeepagents };

export const CONTENDERS: Record<string, Contender> = {
  cuebus: cuebus(),
  "cuebus-breakpoints": { ...cuebus(), env: { CUEBUS_CACHE: "breakpoints" } },
  "cuebus-threshold": cuebus("--compaction", "threshold"),
  "cuebus-14k": cuebus("--context-limit", "14000"),
  deepagents,
  "deepagents-14k": { ...deepagents, env: { SUMMARISE_AT: "14000" } },
  pi: { command: () => peer("pi.mjs"), translate: ({ name, args }) => ({ name: PI_NAMES[name] ?? name, args }) },
  "ai-sdk": { command: () => peer("ai-sdk.mjs") },
};

export function refuse(problem: string): never {
  console.error(problem);
  process.exit(2);
}

export function pick<T>(choices: Record<string, T>, name: string): [string, T] {
  const found = Object.entries(choices).find(([key]) => key === name);
  return found ?? refuse(`${name} is not one of: ${Object.keys(choices).join(", ")}.`);
}
