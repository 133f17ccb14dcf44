// How long `cuebus run` takes to reach the model and to exit, on a new home, a used one, and beside `cuebus serve`.
// Usage: node test/bench/start.ts [RUNS]
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { newFolder, spawnCuebus, startProvider } from "../support/index.ts";

const runs = Number(process.argv[2] ?? 7);
const provider = await startProvider();
const root = newFolder();
const envOf = (home: string): Record<string, string> => ({ ...provider.env, CUEBUS_HOME: `${root}/${home}` });
const median = (values: number[]): number => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0);

async function timeRun(home: string): Promise<{ first: number; exit: number }> {
  const job = provider.job({});
  const startedAt = performance.now();
  const run = spawnCuebus(["run", "--no-review", job.prompt], envOf(home));
  if ((await run.exited) !== 0) throw new Error(run.stderr);
  const [{ receivedAt = 0, answeredAt = 0 } = {}] = job.exchanges;
  return { first: receivedAt - startedAt, exit: performance.now() - answeredAt };
}

async function report(label: string, homeOf: (run: number) => string): Promise<void> {
  const times = [];
  for (let run = 0; run < runs; run++) times.push(await timeRun(homeOf(run)));
  const [first, exit] = [median(times.map((time) => time.first)), median(times.map((time) => time.exit))];
  console.log(`${label}: ${first} ms to the first request, ${exit} ms from the last reply to the exit`);
}

await timeRun("used");
await report("A new home", (run) => `new-${run}`);
await report("A used home", () => "used");
const serve = spawnCuebus(["serve", "--grpc", "127.0.0.1:0", "--http", "127.0.0.1:0"], envOf("used"));
while (!serve.stdout && serve.child.exitCode === null) await sleep(50);
await report("Beside serve", () => "used");
await serve.kill("SIGTERM");
await provider.close();
rmSync(root, { recursive: true });
