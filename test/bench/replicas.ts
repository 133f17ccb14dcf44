// One executor replica of ten slots against four, on a queue whose only cost is the model's latency.
import { inParallel, startRig, until } from "./rig/index.ts";

const [TASKS, LATENCY_MS] = [200, 2_000];

async function secondsWith(replicas: number): Promise<number> {
  const queued = Promise.withResolvers<undefined>();
  // No reply is given until the whole queue stands, so that submitting is no part of the time.
  const rig = await startRig({ latencyMs: LATENCY_MS, fault: () => queued.promise });
  try {
    const executors = Array.from({ length: replicas }, () => rig.serve("executor", { env: { CUEBUS_SLOTS: "10" } }));
    const [gateway] = await Promise.all([rig.serve("gateway"), ...executors]);
    const client = rig.clientOf(gateway);
    const tasks = [];
    await inParallel(TASKS, 10, async () => tasks.push(await client.submit(rig.provider.job({}).prompt)));
    await until(async () => (await rig.bus.mail.count("executor", "default")) === TASKS);
    const results = Promise.all(tasks.map((task) => task.result()));
    const began = performance.now();
    queued.resolve(undefined);
    await results;
    return (performance.now() - began) / 1_000;
  } finally {
    await rig.stop();
  }
}

const [one, four] = [await secondsWith(1), await secondsWith(4)];
console.log(
  `${TASKS} tasks of one ${LATENCY_MS} ms call: ${one.toFixed(1)} s on one replica, ${four.toFixed(1)} s on four.`,
);
console.log(`${(one / four).toFixed(2)} times as fast.`);
