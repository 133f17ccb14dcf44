// A large repository in the sandbox: node test/bench/repository.ts [FILES] [FILES_IN_NODE_MODULES]
import { startTestBus } from "@cuebus/actors/testing";
import { newTask, spawnService } from "@cuebus/sandbox/testing";

const [fileCount = 30_000, moduleCount = 100_000] = process.argv.slice(2).map(Number);
const FILES_IN_A_FOLDER = 12;
const STEPS = 30;
const DEFAULT_LEASE = {};

function sourceFiles() {
  const files = {};
  for (let n = 0; n < fileCount; n++) {
    const folder = Math.floor(n / FILES_IN_A_FOLDER);
    const lines = Array.from({ length: 5 + (n % 150) }, (_, line) => `export const v${n}_${line} = ${n * line};\n`);
    files[`packages/p${Math.floor(folder / 50)}/src/m${folder}/f${n}.ts`] = lines.join("");
  }
  return files;
}

const INSTALL = `python3 - <<'END'
import os
for n in range(${moduleCount}):
    folder = f"node_modules/m{n // 100}/lib{n // 10 % 10}"
    os.makedirs(folder, exist_ok=True)
    with open(f"{folder}/f{n}.js", "w") as file: file.write(f"module.exports = {n};")
END`;

async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { value, ms: performance.now() - start };
}

async function run(task, command) {
  const { text, isError } = await task.shell(command, { timeout_seconds: 600 });
  if (isError) throw new Error(`${command}: ${text}`);
  return text;
}

function report(name, times) {
  const sorted = times.toSorted((a, b) => a - b).map((ms) => ms.toFixed(1));
  const spread = sorted.length > 1 ? ` (median of ${sorted.length}; at most ${sorted.at(-1)})` : "";
  console.log(`${name}: ${sorted[sorted.length >> 1]} ms${spread}`);
}

async function repeat(name, count, work) {
  const times = [];
  for (let n = 0; n < count; n++) times.push((await timed(() => work(n))).ms);
  report(name, times);
}

const nats = await startTestBus();
let service = await spawnService(nats.url, {}, DEFAULT_LEASE);
try {
  const empty = await Array.fromAsync({ length: 10 }, () => newTask(nats.bus));
  await repeat("empty workspace, first step", empty.length, (n) => run(empty[n], "echo"));
  await repeat("empty workspace, echo", 300, (n) => run(empty[0], `echo ${n}`));
  const sleeping = empty.map((task) => task.shell("sleep 60"));
  await Promise.all(empty.map((task) => run(task, "true")));
  await repeat("cancel", empty.length, (n) => empty[n].send("close", { type: "close" }).then(() => sleeping[n]));

  const files = sourceFiles();
  const megabytes = Object.values(files).reduce((sum, text) => sum + text.length, 0) / 2 ** 20;
  const { value: task, ms } = await timed(() => newTask(nats.bus, { files }));
  report(`upload of ${fileCount} files, ${megabytes.toFixed(0)} MB`, [ms]);
  await repeat("first step", 1, () => run(task, "echo"));
  await repeat(`writing ${moduleCount} files to node_modules`, 1, () => run(task, INSTALL));
  await repeat("echo", STEPS, (n) => run(task, `echo ${n}`));
  await repeat("a change to one file", STEPS, (n) => run(task, `echo // ${n} >> packages/p0/src/m0/f0.ts`));

  await service.kill();
  await repeat("takeover after kill -9", 1, async () => {
    service = await spawnService(nats.url, {}, DEFAULT_LEASE);
    const text = await run(task, "find . -type f | wc -l; tail -1 packages/p0/src/m0/f0.ts");
    if (!text.endsWith(`${fileCount}\n// ${STEPS - 1}\n`)) throw new Error(`The files did not come back: ${text}`);
  });
} finally {
  await service.kill("SIGTERM");
  await nats.stop();
}
