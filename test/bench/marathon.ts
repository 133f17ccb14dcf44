// Whether a very long task slows down or grows, and how long its takeover takes near the end.
// Usage: npm run bench -- marathon [STEPS]
import type { Exchange } from "../support/script.ts";
import { gapsOf, quantile, round, stepsOf, wrongStepsOf } from "./compare/figures.ts";
import { work } from "./compare/workloads.ts";
import { memoryOf, PROBED, startRig } from "./rig/index.ts";

const STEPS = Number(process.argv[2] ?? 5_000);
const PARTS = 5;
/** Prompts grow between summaries, so only steps with a prompt of about one size are compared. */
const BANDS = [30_000, 60_000, 100_000];
const BAND_WIDTH = 10_000;

function gapsInBand(steps: Exchange[], from: number): number[] {
  const isInBand = ({ tokens }: Exchange): boolean => tokens >= from && tokens < from + BAND_WIDTH;
  return gapsOf(steps).filter((_, before) => isInBand(steps[before + 1]));
}

const rig = await startRig();
try {
  const workers = await Promise.all(["gateway", "executor", "sandbox"].map((role) => rig.serve(role, PROBED)));
  const workload = work(STEPS, 1);
  const steps = [...workload.steps];
  const job = rig.provider.job({ steps });

  /** Runs while the model holds its reply back, so that it is in no step's time. */
  function atStep(step: number, action: () => Promise<void>): void {
    const line = steps[step];
    steps[step] = async () => {
      steps[step] = line;
      await action();
      return line;
    };
  }

  const liveMB: Record<string, number>[] = [];
  for (let part = 1; part <= PARTS; part++) {
    atStep((STEPS * part) / PARTS - 4, async () => {
      const readings = workers.map(async (worker) => {
        const { heapUsed, external } = await memoryOf(worker);
        return [`${worker.options.roles} MB`, round((heapUsed + external) / 1e6)];
      });
      liveMB.push(Object.fromEntries(await Promise.all(readings)));
    });
  }
  let killedAt = 0;
  atStep(STEPS - 3, async () => {
    await rig.serve("executor");
    killedAt = performance.now();
    await workers[1].stop();
  });
  await (await rig.clientOf(workers[0]).submit(job.prompt)).result();

  const asked = stepsOf(job);
  const rows = liveMB.map((memory, part) => {
    const slice = asked.slice((STEPS * part) / PARTS, (STEPS * (part + 1)) / PARTS - 4);
    const times = BANDS.flatMap((from) => {
      const gaps = gapsInBand(slice, from);
      return gaps.length > 0 ? [[`stepMs from ${from / 1000}k`, round(quantile(gaps, 0.5), 1)]] : [];
    });
    return { "up to step": (STEPS * (part + 1)) / PARTS, ...Object.fromEntries(times), ...memory };
  });
  console.table(rows);
  const resumed = asked.find(({ receivedAt }) => receivedAt > killedAt);
  console.log(`Takeover at step ${resumed.step}: ${round(resumed.receivedAt - killedAt)} ms.`);
  console.log(`Steps with a wrong result: ${wrongStepsOf(job, workload).length}.`);
} finally {
  await rig.stop();
}
