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
  /** A workload's call, as this runtime names it. */
  translate?(call: Call): Call;
}

function peer(driver: string): string[] {
  const folder = join(cacheFolder(), "peers", hash("sha256", readFileSync(join(DRIVERS, "package.json"))).slice(0, 8));
  const installed = join(folder, "installed");
  cpSync(DRIVERS, folder, { recursive: true });
  if (!existsSync(installed)) {
    // With this Node's own headers, SQLite's addon builds without a download.
    const env = { ...process.env, npm_config_nodedir: resolve(process.execPath, "../..") };
    const npm = (...args: string[]) => execFileSync("npm", args, { cwd: folder, env, stdio: ["ignore", 2, 2] });
    npm("install", "--ignore-scripts", "--no-audit", "--no-fund");
    npm("rebuild", "better-sqlite3", "--build-from-source");
    writeFileSync(installed, "");
  }
  return [join(folder, driver)];
}

function forDeepagents({ name, args }: Call): Call {
  if (name === "shell") return { name: "execute", args };
  const { path, content } = args as Record<string, string>;
  return { name: "write_file", args: { file_path: path, content } };
}

export const CONTENDERS: Record<string, Contender> = {
  cuebus: { command: () => [CUEBUS, "run"] },
  "cuebus-breakpoints": { command: () => [CUEBUS, "run"], env: { CUEBUS_CACHE: "breakpoints" } },
  "cuebus-threshold": { command: () => [CUEBUS, "run", "--compaction", "threshold"] },
  "cuebus-14k": { command: () => [CUEBUS, "run", "--context-limit", "14000"] },
  deepagents: { command: () => peer("deepagents.mjs"), translate: forDeepagents },
  "deepagents-14k": {
    command: () => peer("deepagents.mjs"),
    env: { SUMMARISE_AT: "14000" },
    translate: forDeepagents,
  },
  pi: { command: () => peer("pi.mjs"), translate: ({ name, args }) => ({ name: name.replace("shell", "bash"), args }) },
  "ai-sdk": { command: () => peer("ai-sdk.mjs") },
};
