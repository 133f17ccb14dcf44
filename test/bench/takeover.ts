// How long a task stands still when its replica goes, with default settings: until the provider has its next request.
import { setTimeout as sleep } from "node:timers/promises";
import { gate } from "../support/observe.ts";
import { call, type Job, type Step, shell } from "../support/script.ts";
import { spread, startRig, until } from "./rig/index.ts";

const ROUNDS = 4;
const rig = await startRig();
const client = rig.clientOf(await rig.serve("gateway"));
const PLAN = call("update_plan", { steps: [{ id: "a", title: "Work" }] });

/** The first replica has the task in a model call when `disturb` is called, and the second stands by. */
async function executorGap(env: Record<string, string>, disturb, round: number): Promise<number> {
  const held = gate();
  async function heldTheFirstTime({ exchanges }: Job): Promise<Step> {
    if (exchanges.length === 1) await held.pass();
    return PLAN;
  }
  const job = rig.provider.job({ steps: [heldTheFirstTime] });
  const first = await rig.serve("executor", { env });
  const task = await client.submit(job.prompt);
  await held.reached;
  const second = await rig.serve("executor");
  // Meets the lease's renewal at different points.
  await sleep(310 * round);
  const began = await disturb(first, held);
  await task.result();
  held.open();
  await Promise.all([first.exited, second.stop("SIGTERM")]);
  return job.exchanges[1].receivedAt - began;
}

async function sandboxGap(round: number): Promise<number> {
  const job = rig.provider.job({ steps: [shell("true"), shell("sleep 60")] });
  const [first, executor] = await Promise.all([rig.serve("sandbox"), rig.serve("executor")]);
  const task = await client.submit(job.prompt);
  await until(() => job.exchanges.length === 2);
  const second = await rig.serve("sandbox");
  await sleep(310 * round);
  const began = signal(first, "SIGKILL");
  await task.result();
  await Promise.all([second.stop("SIGTERM"), executor.stop("SIGTERM")]);
  return job.exchanges[2].receivedAt - began;
}

function signal(replica, name: string): number {
  replica.child.kill(name);
  return performance.now();
}

async function finishCallWhileDraining(replica, held): Promise<number> {
  signal(replica, "SIGTERM");
  await until(() => replica.log.some((line) => line.includes("draining")));
  await sleep(200);
  held.open();
  return performance.now();
}

const cases = {
  "kill -9 of an executor in a model call": (round) => executorGap({}, (first) => signal(first, "SIGKILL"), round),
  "kill -9 of a sandbox in a command": sandboxGap,
  "SIGTERM, from the end of the running call": (round) => executorGap({}, finishCallWhileDraining, round),
  "SIGTERM with no grace, from the signal": (round) =>
    executorGap({ CUEBUS_GRACE: "0s" }, (first) => signal(first, "SIGTERM"), round),
};
const results = {};
try {
  for (const [name, measure] of Object.entries(cases)) {
    results[name] = spread(await Array.fromAsync({ length: ROUNDS }, (_, round) => measure(round)));
  }
} finally {
  await rig.stop();
}
console.log(`Milliseconds, ${ROUNDS} rounds each:`);
console.table(results);
