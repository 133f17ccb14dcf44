// A thread that tells the pool what a job has cost so far, since the job's own thread may never pause.
// It is no TypeScript, because a thread would load a compiler of its own for that.
import { writeSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";

/** @type {NodeJS.Timeout | undefined} */
let timer;

parentPort?.on("message", (start) => {
  clearInterval(timer);
  if (start) timer = setInterval(report, workerData.everyMs, start);
});

/** @param {{ serial: number, cpu: NodeJS.CpuUsage, resident: number }} start */
function report({ serial, cpu, resident }) {
  const { user, system } = process.cpuUsage(cpu);
  const memoryMb = (process.memoryUsage.rss() - resident) / 2 ** 20;
  try {
    writeSync(workerData.fd, `${JSON.stringify({ serial, cpuMs: (user + system) / 1_000, memoryMb })}\n`);
  } catch {
    // The pool has gone, and nobody else would stop the job.
    process.kill(process.pid, "SIGKILL");
  }
}
