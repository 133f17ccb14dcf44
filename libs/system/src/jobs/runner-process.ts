// The process that runs jobs, one after another. It ends with its parent.
import { once } from "node:events";
import { writeFile } from "node:fs";
import { Worker } from "node:worker_threads";
import { failureOf, METER, type Order, type Outcome, type Report, resultOf } from "./messages.ts";

const meter = new Worker(new URL("meter.mjs", import.meta.url), { workerData: METER });
const metered = once(meter, "online");
const answers = new Map<number, (outcome: Outcome) => void>();
let calls = 0;
let cpu = process.cpuUsage();

// Should memory run out after all, Linux is to end this process and not the service.
writeFile("/proc/self/oom_score_adj", "1000", () => {});
process.on("disconnect", () => process.exit());
// A parser may also fail outside the promise that it gave.
process.on("uncaughtException", (error) => finish(failureOf(error)));
process.on("message", async (order: Order) => {
  if (order.type === "answer") return answers.get(order.id)?.(order.outcome);
  const { serial, module, name, args, callbacks } = order;
  const [{ [name]: work }] = await Promise.all([import(module), metered]);
  report({ type: "begun" });
  cpu = process.cpuUsage();
  meter.postMessage({ serial, cpu, resident: process.memoryUsage.rss() });
  finish({ value: await work(...args.map((arg, index) => (callbacks.includes(index) ? callbackAt(index) : arg))) });
});

function finish(outcome: Outcome): void {
  const { user, system } = process.cpuUsage(cpu);
  report({ type: "done", outcome, cpuMs: (user + system) / 1_000, residentMb: process.memoryUsage.rss() / 2 ** 20 });
  meter.postMessage(undefined);
}

function callbackAt(index: number) {
  return async (...args: unknown[]): Promise<unknown> => {
    const id = calls++;
    report({ type: "call", id, index, args });
    const outcome = await new Promise<Outcome>((resolve) => answers.set(id, resolve));
    answers.delete(id);
    return resultOf(outcome);
  };
}

function report(message: Report): void {
  process.send?.(message, () => {});
}
