// Many tasks at once against a slow model: one `cuebus serve`, and one deepagents process.
// Usage: npm run bench -- crowd [--tasks N] [--latency MS] [--steps N] [--on RUNTIME]... [--memory]
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { parseArgs } from "node:util";
import { CuebusClient } from "@cuebus/client/source";
import { Replica } from "../chaos/replica.ts";
import { newFolder } from "../support/processes.ts";
import { type Provider, startProvider } from "../support/provider.ts";
import type { Job } from "../support/script.ts";
import { CONTENDERS } from "./compare/contenders.ts";
import { gapsOf, quantile, round, stepsOf, wrongStepsOf } from "./compare/figures.ts";
import { megabytesOfTree } from "./compare/memory.ts";
import { jobFor, runTrial } from "./compare/trial.ts";
import { ticks } from "./compare/workloads.ts";
import { inParallel, until } from "./rig/index.ts";

const { values: flags } = parseArgs({
  options: {
    tasks: { type: "string", default: "200" },
    latency: { type: "string", default: "1000" },
    steps: { type: "string", default: "20" },
    on: { type: "string", multiple: true, default: ["cuebus", "deepagents"] },
    // Reading it takes time, so it is not done beside the speed.
    memory: { type: "boolean", default: false },
  },
});
const workload = ticks(Number(flags.steps));

async function runOnCuebus(jobs: Job[], provider: Provider): Promise<{ peakMB?: number }> {
  const [home, apiKey] = [newFolder(), randomUUID()];
  const env = { ...provider.env, CUEBUS_HOME: home, CUEBUS_API_KEY: apiKey, CUEBUS_REVIEW: "false" };
  const service = await new Replica({ roles: "gateway,planner,executor,knowledge,registry,sandbox", env }).start();
  const client = new CuebusClient({ url: service.grpc, apiKey });
  let peakMB = 0;
  try {
    const tasks = [];
    await inParallel(jobs.length, 32, async (n) => tasks.push(await client.submit(jobs[n].prompt)));
    await until(async () => {
      if (flags.memory) peakMB = Math.max(peakMB, await megabytesOfTree(service.child.pid));
      return jobs.every(({ finished }) => finished);
    });
    await inParallel(tasks.length, 32, (n) => tasks[n].result());
  } finally {
    await service.stop("SIGTERM");
    rmSync(home, { recursive: true });
  }
  return flags.memory ? { peakMB } : {};
}

async function measure(runtime: string): Promise<object> {
  const contender = CONTENDERS[runtime];
  const provider = await startProvider({ latencyMs: Number(flags.latency), keepRequests: false });
  const jobs = Array.from({ length: Number(flags.tasks) }, () => jobFor(contender, workload, provider));
  const memory = runtime === "cuebus" && (await runOnCuebus(jobs, provider));
  if (!memory) await runTrial(contender, jobs, provider);
  await provider.close();
  const gaps = jobs.flatMap((job) => gapsOf(stepsOf(job)));
  const { exchanges } = provider;
  const seconds = (exchanges.at(-1).answeredAt - exchanges[0].receivedAt) / 1_000;
  return {
    finished: jobs.filter((job) => job.finished && wrongStepsOf(job, workload).length === 0).length,
    seconds: round(seconds, 1),
    stepsPerSecond: round(gaps.length / seconds),
    stepMs: round(quantile(gaps, 0.5)),
    stepMsP99: round(quantile(gaps, 0.99)),
    ...memory,
  };
}

const results = await Array.fromAsync(flags.on, async (runtime) => [runtime, await measure(runtime)]);
console.table(Object.fromEntries(results));
