// One runtime's process, in folders of its own, against the scripted provider.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { newFolder, ownEnvironment } from "../../support/processes.ts";
import type { Provider } from "../../support/provider.ts";
import type { Job, Line, Step } from "../../support/script.ts";
import type { Contender } from "./contenders.ts";
import { sum } from "./figures.ts";
import type { Workload } from "./workloads.ts";

const TIMEOUT_MS = 30 * 60_000;

export function jobFor({ translate = (call) => call }: Contender, { steps }: Workload, provider: Provider): Job {
  const translated =
    (line: Line<Step>): Line<Step> =>
    async (job, request) => {
      const step = line instanceof Function ? await line(job, request) : line;
      return { ...step, calls: step.calls.map(translate) };
    };
  return provider.job({ steps: steps.map(translated) });
}

/** Texts by their paths, which all lie in `folder`. */
export interface Inputs {
  folder: string;
  files: Map<string, string>;
}

export async function runTrial(contender: Contender, jobs: Job[], provider: Provider, inputs?: Inputs) {
  const command = [...contender.command(), ...((inputs && contender.takes?.(inputs.folder)) ?? [])];
  const root = newFolder();
  const [cwd, home] = [join(root, "work"), join(root, "home")];
  for (const folder of [join(cwd, inputs?.folder ?? ""), home]) mkdirSync(folder, { recursive: true });
  for (const [path, text] of inputs?.files ?? []) writeFileSync(join(cwd, path), text);
  const startedAt = performance.now();
  const child = spawn(process.execPath, [...command, ...jobs.map(({ prompt }) => prompt)], {
    cwd,
    env: {
      ...ownEnvironment(),
      ...provider.env,
      ...contender.env,
      CUEBUS_HOME: home,
      CUEBUS_DEFAULT_MAX_STEPS: "none",
    },
    stdio: ["ignore", "ignore", "pipe"],
    timeout: TIMEOUT_MS,
  });
  let log = "";
  child.stderr.on("data", (data) => {
    log = (log + data).slice(-600);
  });
  const [status] = await once(child, "exit");
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const storedBytes = sum(files.map((file) => statSync(join(file.parentPath, file.name)).size));
  rmSync(root, { recursive: true });
  return { status, log, startedAt, storedBytes };
}
