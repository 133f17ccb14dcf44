// A task whose every agent delegates ten times: what it takes from its neighbours, and what goes out after a cancel.
// Usage: npm run bench -- recursion [SECONDS_BEFORE_THE_CANCEL]
import { setTimeout as sleep } from "node:timers/promises";
import { atOnce, delegate } from "../support/script.ts";
import { spread, startRig, until } from "./rig/index.ts";

const SECONDS = Number(process.argv[2] ?? 15);
const LATENCY_MS = 1_000;

const rig = await startRig();
try {
  const client = rig.clientOf(await rig.serve("gateway,executor"));
  const calls = { open: 0, most: 0 };
  const endless = rig.provider.job({
    steps: [
      async (job) => {
        calls.most = Math.max(calls.most, ++calls.open);
        await sleep(LATENCY_MS);
        calls.open--;
        return atOnce(...Array(10).fill(delegate(job)));
      },
    ],
  });
  const task = await client.submit(endless.prompt);
  const neighbourMs: number[] = [];
  for (const end = performance.now() + SECONDS * 1_000; performance.now() < end; await sleep(200)) {
    const began = performance.now();
    await (await client.submit(rig.provider.job({}).prompt)).result();
    neighbourMs.push(performance.now() - began);
  }
  const askedAt = performance.now();
  await task.cancel();
  const confirmedAt = performance.now();
  await until(async () => (await rig.bus.mail.count("executor", "default")) === 0, 180_000);
  const after = (time: number): number => endless.exchanges.filter(({ receivedAt }) => receivedAt > time).length;
  console.table({
    "requests in all": endless.exchanges.length,
    "most requests at once": calls.most,
    "a neighbour's task, median ms": spread(neighbourMs).median,
    "a neighbour's task, longest ms": spread(neighbourMs).max,
    "ms until the cancel is confirmed": Math.round(confirmedAt - askedAt),
    "requests after it was sent": after(askedAt),
    "requests after it was confirmed": after(confirmedAt),
    "ms until every agent has ended": Math.round(performance.now() - askedAt),
  });
} finally {
  await rig.stop();
}
