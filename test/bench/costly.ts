// What small, costly inputs take from a whole `serve`, which is killed if it and its children together pass 1 GB.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CuebusClient } from "@cuebus/client/source";
import { RegistryServiceService } from "@cuebus/protocol/api";
import { github, openApi } from "../apis/stack.ts";
import { Replica } from "../chaos/replica.ts";
import { NOT_WORDS, REPEATING_OPENAPI, REPEATING_SCHEMA, WORDS_SCHEMA } from "../support/costly.ts";
import { newFolder, startProvider } from "../support/index.ts";
import { inParallel, spread } from "./rig/index.ts";

const CAP_MB = 1_024;
const API_URL = "https://api.example";
const apiKey = "a-key-that-only-this-benchmark-uses";
const provider = await startProvider({ keepRequests: false });

async function submit(client: CuebusClient, schema: object, result: unknown): Promise<string> {
  await (await client.submit(provider.job({ result }).prompt, { schema })).result();
  return "served";
}

/** Each gives the same result until it fails. */
async function five(client: CuebusClient, schema: object): Promise<string> {
  let outcome = "";
  await inParallel(5, 5, async () => (outcome = await submit(client, schema, NOT_WORDS).catch(String)));
  return outcome;
}

async function register(client: CuebusClient, source: ReturnType<typeof openApi>): Promise<string> {
  const { api } = await client.service(RegistryServiceService).registerApi({ name: "api", source });
  return `${api.operationCount} operations`;
}

const INPUTS: Record<string, (client: CuebusClient) => Promise<unknown>> = {
  nothing: () => sleep(2_000, ""),
  schema: (client) => submit(client, REPEATING_SCHEMA, { f1: { f2: "three" } }),
  pattern: (client) => five(client, WORDS_SCHEMA),
  lookahead: (client) => five(client, { pattern: `(?=t)${WORDS_SCHEMA.pattern}` }),
  aliases: (client) => register(client, openApi(Buffer.from(REPEATING_OPENAPI), API_URL)),
  github: (client) => register(client, github(API_URL)),
};

/** Of a process and all below it, those that have ended too. Pages that they share count for each. */
function usageOf(pid: string | number): { cpuMs: number; mb: number } {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ").map(Number);
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [],
    );
    const own = { cpuMs: 10 * (stat[11] + stat[12] + stat[13] + stat[14]), mb: stat[21] / 256 };
    return children.map(usageOf).reduce((sum, { cpuMs, mb }) => ({ cpuMs: sum.cpuMs + cpuMs, mb: sum.mb + mb }), own);
  } catch {
    return { cpuMs: 0, mb: 0 };
  }
}

/** On a new `serve`, so that the start of its first job counts. A neighbour's own tasks would add to the processor time. */
async function measure(input: (typeof INPUTS)[string], withNeighbour: boolean) {
  const home = newFolder();
  const serve = await new Replica({
    roles: "gateway,executor,planner,sandbox,registry,knowledge",
    env: { ...provider.env, CUEBUS_HOME: home, CUEBUS_API_KEY: apiKey, CUEBUS_REVIEW: "false" },
    preload: [join(import.meta.dirname, "rig/one-gigabyte.ts")],
  }).start();
  const client = new CuebusClient({ url: serve.grpc, apiKey });
  const runTask = async () => (await client.submit(provider.job({}).prompt)).result();
  let [peakMb, isOver] = [0, false];
  const cap = setInterval(() => {
    peakMb = Math.max(peakMb, usageOf(serve.child.pid).mb);
    if (peakMb > CAP_MB) serve.stop();
  }, 20);
  async function timeRepeatedly(work: () => Promise<unknown>): Promise<number[]> {
    const times: number[] = [];
    for (; !isOver; await sleep(100)) {
      const began = performance.now();
      await work();
      times.push(performance.now() - began);
    }
    return times;
  }
  async function checkHealth(): Promise<void> {
    const { status } = await fetch(`${serve.http.replace(/^(?!http)/, "http://")}/healthz`);
    if (status !== 200) throw new Error(`/healthz answered ${status}.`);
  }
  try {
    await inParallel(3, 1, () => Promise.all([runTask(), checkHealth()]));
    await sleep(2_000);
    const before = usageOf(serve.child.pid).cpuMs;
    const [outcome, health, tasks] = await Promise.all([
      input(client)
        .catch(String)
        .finally(() => (isOver = true)),
      timeRepeatedly(checkHealth),
      withNeighbour ? timeRepeatedly(runTask) : [],
    ]);
    await sleep(200);
    return { outcome, cpuMs: usageOf(serve.child.pid).cpuMs - before, peakMb: Math.round(peakMb), health, tasks };
  } finally {
    clearInterval(cap);
    client.close();
    await serve.stop("SIGTERM");
    rmSync(home, { recursive: true });
  }
}

const rows = {};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(INPUTS)) {
  const [alone, beside] = [await measure(INPUTS[name], false), await measure(INPUTS[name], true)];
  console.log(`${name}: ${alone.outcome}`);
  rows[name] = {
    "processor ms": alone.cpuMs,
    "peak MB": Math.max(alone.peakMb, beside.peakMb),
    "longest /healthz ms": spread([...alone.health, ...beside.health]).max,
    "a neighbour's task, median ms": spread(beside.tasks).median,
    "longest ms": spread(beside.tasks).max,
  };
}
console.table(rows);
await provider.close();
