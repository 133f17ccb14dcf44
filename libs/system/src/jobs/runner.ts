// One process of the pool. A thread would not do: some failures to allocate end the whole process.
import { type ChildProcess, fork } from "node:child_process";
import type { Socket } from "node:net";
import { totalmem } from "node:os";
import { createInterface } from "node:readline";
import type { Cost } from "./job.ts";
import { failureOf, METER, type Order, type Reading, type Report, type Work } from "./messages.ts";

const MACHINE_MB = Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;
/** The most that any job gets. The small jobs beside it and the service itself need the rest. */
export const MAX_MEMORY_MB = Math.floor(Math.min(2_048, MACHINE_MB / 3));
/** How V8 ends a process for which it can get no memory. Node ends one that cannot start in the same way. */
const OUT_OF_MEMORY = /^SIG(ABRT|TRAP|ILL)$/;

export interface Watcher {
  /** `waitedMs` is the time that the job has spent on its callbacks. */
  onCost(cost: Cost, waitedMs: number): void;
  onDone(report: Extract<Report, { type: "done" }>): void;
  onOutOfMemory(): void;
  /** Through no fault of the job's. With the name of a signal, or why the process did not start. */
  onLost(cause: string): void;
}

export class Runner {
  isAlive = true;
  readonly #child: ChildProcess;
  #serial = 0;
  #job: { work: Work; watcher: Watcher; hasBegun: boolean; calls: number; waitedMs: number } | undefined;

  constructor() {
    const { NODE_COMPILE_CACHE, LD_LIBRARY_PATH } = process.env;
    this.#child = fork(new URL("runner-process.ts", import.meta.url), {
      execArgv: [
        `--max-old-space-size=${MAX_MEMORY_MB}`,
        "--max-semi-space-size=8",
        // A pattern that backtracks too much is then matched in linear time, where V8 can.
        "--enable-experimental-regexp-engine-on-excessive-backtracks",
      ],
      env: { NODE_COMPILE_CACHE, LD_LIBRARY_PATH },
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc", "pipe"],
      // Ctrl-C is for the service, which may still need this job's result.
      detached: true,
    });
    this.#child.on("message", (report: Report) => this.#receive(report));
    this.#child.on("error", (error) => this.#lose(error.message));
    this.#child.on("exit", (status, signal) => this.#lose(signal ?? `status ${status}`));
    const meter = this.#child.stdio?.[METER.fd] as Socket | undefined;
    if (!meter) return;
    createInterface(meter.unref())
      .on("line", (line) => this.#read(JSON.parse(line)))
      .on("error", () => {});
  }

  /** Throws if an argument cannot be copied. */
  run(work: Work, watcher: Watcher): void {
    const callbacks = work.args.flatMap((arg, index) => (typeof arg === "function" ? index : []));
    const args = work.args.map((arg, index) => (callbacks.includes(index) ? undefined : arg));
    this.#job = { work, watcher, hasBegun: false, calls: 0, waitedMs: 0 };
    this.#child.ref();
    this.#send({ type: "run", serial: ++this.#serial, ...work, args, callbacks });
  }

  kill(): void {
    this.isAlive = false;
    this.#job = undefined;
    this.#child.kill("SIGKILL");
  }

  async #receive(report: Report): Promise<void> {
    const job = this.#job;
    if (!job) return;
    if (report.type === "begun") {
      job.hasBegun = true;
      return;
    }
    if (report.type === "done") {
      if (!job.hasBegun && "message" in report.outcome) return this.#lose(report.outcome.message);
      this.#job = undefined;
      this.#child.unref();
      this.#child.channel?.unref();
      return job.watcher.onDone(report);
    }
    const callback = job.work.args[report.index] as (...args: unknown[]) => Promise<unknown>;
    job.calls++;
    try {
      this.#send({ type: "answer", id: report.id, outcome: { value: await callback(...report.args) } });
    } catch (error) {
      this.#send({ type: "answer", id: report.id, outcome: failureOf(error) });
    }
    job.calls--;
  }

  #read({ serial, ...cost }: Reading): void {
    const job = this.#job;
    if (!job || serial !== this.#serial) return;
    if (job.calls > 0) job.waitedMs += METER.everyMs;
    job.watcher.onCost(cost, job.waitedMs);
  }

  #lose(cause: string): void {
    const job = this.#job;
    this.kill();
    if (job?.hasBegun && OUT_OF_MEMORY.test(cause)) job.watcher.onOutOfMemory();
    else job?.watcher.onLost(cause);
  }

  /** A process that cannot be reached has ended, which is reported by itself. */
  #send(order: Order): void {
    this.#child.send?.(order, () => {});
  }
}
