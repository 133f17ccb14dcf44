// This process's one pool. It starts a runner when a job needs one, and ends it when none has for a while.
import { CuebusError } from "../errors.ts";
import type { JobOptions } from "./job.ts";
import { type Entrant, Lanes } from "./lanes.ts";
import { resultOf, type Work } from "./messages.ts";
import { MAX_MEMORY_MB, Runner, type Watcher } from "./runner.ts";

const IDLE_MS = 30_000;
/** One stays for longer than a model takes to think, so that a task's next job need not wait for a start. */
const LAST_IDLE_MS = 5 * 60_000;
/** A runner that has grown past this gives its memory back by ending. */
const MAX_IDLE_MB = Math.min(250, MAX_MEMORY_MB / 2);
/** How V8 ends a process for which it can get no memory. */
const OUT_OF_MEMORY = /^SIG(ABRT|TRAP|ILL)$/;
const STACK_OVERFLOW = "Maximum call stack size exceeded";

const lanes = new Lanes(MAX_MEMORY_MB / 4);
const idle = new Map<Runner, NodeJS.Timeout>();

export async function runJob(work: Work, { caller, limit, refuse, signal }: JobOptions): Promise<unknown> {
  signal?.throwIfAborted();
  const { promise, resolve, reject } = Promise.withResolvers<unknown>();
  const maxMb = (): number => Math.min(Math.round(limit.memoryMb), MAX_MEMORY_MB);
  const tooLarge = (): Error => refuse(`needs more than ${maxMb()} MB of memory`);
  const tooSlow = (): Error => refuse(`takes more than ${Math.round(limit.cpuMs / 100) / 10} s of processor time`);
  let runner: Runner | undefined;

  const watcher: Watcher = {
    onCost({ cpuMs, memoryMb }, waitedMs) {
      if (memoryMb > maxMb()) reject(tooLarge());
      else if (cpuMs > limit.cpuMs) reject(tooSlow());
      else lanes.note(entrant, cpuMs + waitedMs, memoryMb);
    },
    onDone({ outcome, residentMb }) {
      const isSound = "value" in outcome || outcome.reason !== undefined;
      if (runner && isSound && residentMb <= MAX_IDLE_MB) {
        rest(runner);
        runner = undefined;
      }
      if ("message" in outcome && outcome.message === STACK_OVERFLOW) reject(refuse("nests too deeply"));
      else resolve(Promise.resolve(outcome).then(resultOf));
    },
    onLost(cause) {
      const text = `A helper process ended unexpectedly (${cause}). Try again.`;
      reject(OUT_OF_MEMORY.test(cause) ? tooLarge() : new CuebusError("unavailable", "HELPER_LOST", text));
    },
  };
  const entrant: Entrant = {
    caller,
    start() {
      try {
        runner = wake() ?? new Runner();
        runner.run(work, watcher);
      } catch (error) {
        reject(error);
      }
    },
    interrupt: () => runner?.kill(),
  };
  const abort = (): void => reject(signal?.reason);
  signal?.addEventListener("abort", abort);
  lanes.enter(entrant);
  try {
    return await promise;
  } finally {
    signal?.removeEventListener("abort", abort);
    runner?.kill();
    lanes.leave(entrant);
  }
}

function rest(runner: Runner, ms = IDLE_MS): void {
  const end = (): void => {
    idle.delete(runner);
    if (idle.size === 0 && ms === IDLE_MS) rest(runner, LAST_IDLE_MS);
    else runner.kill();
  };
  idle.set(runner, setTimeout(end, ms).unref());
}

/** The one that has rested least, so that the others can end. */
function wake(): Runner | undefined {
  const [runner, timer] = [...idle].findLast(([{ isAlive }]) => isAlive) ?? [];
  clearTimeout(timer);
  if (runner) idle.delete(runner);
  return runner;
}
