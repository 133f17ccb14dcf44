// What tasks that wait for a person cost the workers. One in ten has run a command first.
import { readdir, readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { taskIndex } from "@cuebus/task";
import type { Replica } from "../chaos/replica.ts";
import { call, shell } from "../support/script.ts";
import { round, sum } from "./compare/figures.ts";
import { inParallel, memoryOf, PROBED, startRig, until } from "./rig/index.ts";

const TASKS = Number(process.argv[2] ?? 10_000);
const WARM_UP = 100;
/** Enough to fill the workers' caches, which have a fixed size. */
const FIRST = 2_500;
const ASK = call("ask_user", { question: "Which region?" });

async function childrenOf({ child: { pid } }: Replica): Promise<number> {
  const read = (thread: string): Promise<string> => readFile(`/proc/${pid}/task/${thread}/children`, "utf8");
  return (await Array.fromAsync(await readdir(`/proc/${pid}/task`), read)).join(" ").match(/\d+/g)?.length ?? 0;
}

function growth(before: NodeJS.MemoryUsage[], after: NodeJS.MemoryUsage[]): { live: number; resident: number } {
  const added = (measure: (usage: NodeJS.MemoryUsage) => number): number =>
    round((sum(after.map(measure)) - sum(before.map(measure))) / 1e6, 1);
  return { live: added(({ heapUsed, external }) => heapUsed + external), resident: added(({ rss }) => rss) };
}

const rig = await startRig();
try {
  const env = { CUEBUS_MAX_REQUESTS_PER_MINUTE: "1000000" };
  const workers = await Promise.all(
    ["gateway", "executor", "sandbox"].map((role) => rig.serve(role, { ...PROBED, env })),
  );
  const client = rig.clientOf(workers[0]);
  let waiting = 0;
  const stopCounting = await taskIndex(rig.bus, "default").follow(({ value }) => {
    if (value?.state === "input_required") waiting++;
  });

  async function leaveWaiting(count: number): Promise<NodeJS.MemoryUsage[]> {
    const before = waiting;
    await inParallel(count, 10, async (n) => {
      await until(() => before + n - waiting < 40);
      await client.submit(rig.provider.job({ steps: n % 10 === 0 ? [shell("echo hi > a"), ASK] : [ASK] }).prompt);
    });
    await until(() => waiting >= before + count);
    await until(async () => (await rig.bus.queueDepths()).every((depth) => depth.waiting + depth.running === 0));
    await sleep(2_000);
    return Promise.all(workers.map(memoryOf));
  }

  const before = await leaveWaiting(WARM_UP);
  const childrenBefore = await childrenOf(workers[2]);
  const filled = await leaveWaiting(FIRST);
  const after = await leaveWaiting(TASKS);
  console.log(`Megabytes that the three workers gained, by tasks that wait for a person (${waiting} in all):`);
  console.table({ [`the first ${FIRST}`]: growth(before, filled), [`${TASKS} more`]: growth(filled, after) });
  console.log(`Processes under the sandbox service: ${childrenBefore} before, ${await childrenOf(workers[2])} after.`);
  stopCounting();
  const { value: last } = await client.list().next();
  await client.task(last.id).answer("North.");
  console.log(`One is answered, and ends: ${await client.task(last.id).result()}`);
} finally {
  await rig.stop();
}
