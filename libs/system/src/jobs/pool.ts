// This process's one pool. It starts a runner when a job needs one, and ends it when none has for a while.
import { setTimeout as sleep } from "node:timers/promises";
import { CuebusError, messageOf } from "../errors.ts";
import type { JobOptions } from "./job.ts";
import { type Entrant, Lanes } from "./lanes.ts";
import { resultOf, type Work } from "./messages.ts";
import { MAX_MEMORY_MB, Runner, type Watcher } from "./runner.ts";

const IDLE_MS = 30_000;
/** One stays for longer than a model takes to think, so that a task's next job need not wait for a start. */
const LAST_IDLE_MS = 5 * 60_000;
/** A runner that has grown past this gives its memory back by ending. */
const MAX_IDLE_MB = Math.min(250, MAX_MEMORY_MB / 2);
/** Before each further attempt at a job whose runner was killed, or could not start. */
const PAUSES_MS = [0, 500];
const LOST = "HELPER_LOST";
const STACK_OVERFLOW = "Maximum call stack size exceeded";

const lanes = new Lanes(MAX_MEMORY_MB / 4);
const idle = new Map<Runner, NodeJS.Timeout>();

export async function runJob(work: Work, options: JobOptions): Promise<unknown> {
  for (const ms of PAUSES_MS) {
    try {
      return await attempt(work, options);
    } catch (error) {
      if (!(error instanceof CuebusError && error.reason === LOST)) throw error;
    }
    await sleep(ms, undefined, { signal: options.signal }).catch(() => {});
  }
  return attempt(work, options);
}

async function attempt(work: Work, { caller, limit, refuse, signal }: JobOptions): Promise<unknown> {
  signal?.throwIfAborted();
  const { promise, resolve, reject } = Promise.withResolvers<unknown>();
  const maxMb = (): number => Math.min(Math.round(limit.memoryMb), MAX_MEMORY_MB);
  const tooLarge = (): Error => refuse(`needs more than ${maxMb()} MB of memory`);
  const tooSlow = (): Error => refuse(`takes more than ${Math.round(limit.cpuMs / 100) / 10} s of processor time`);
  let runner: Runner | undefined;
  let starting: NodeJS.Immediate | undefined;
  let finalMs = 0;

  const watcher: Watcher = {
    onCost({ cpuMs, memoryMb }, waitedMs) {
      if (memoryMb > maxMb()) reject(tooLarge());
      else if (cpuMs > limit.cpuMs) reject(tooSlow());
      else lanes.note(entrant, cpuMs + waitedMs, memoryMb);
    },
    onDone({ outcome, cpuMs, residentMb }) {
      finalMs = cpuMs;
      const isSound = "value" in outcome || outcome.reason !== undefined;
      if (runner && isSound && residentMb <= MAX_IDLE_MB) {
        rest(runner);
        runner = undefined;
      }
      if ("message" in outcome && outcome.message === STACK_OVERFLOW) reject(refuse("nests too deeply"));
      else resolve(Promise.resolve(outcome).then(resultOf));
    },
    onOutOfMemory: () => reject(tooLarge()),
    onLost: (cause) => reject(lost(cause)),
  };
  function begin(): void {
    try {
      runner = wake() ?? launch();
      runner.run(work, watcher);
    } catch (error) {
      reject(error);
    }
  }
  const entrant: Entrant = {
    caller,
    start() {
      // Of waiting jobs that are aborted together, each would otherwise start a process for the next.
      starting = setImmediate(begin);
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
    clearImmediate(starting);
    runner?.kill();
    lanes.leave(entrant, finalMs);
  }
}

function lost(cause: string): CuebusError {
  return new CuebusError("unavailable", LOST, `A helper process ended unexpectedly (${cause}). Try again.`);
}

function launch(): Runner {
  try {
    return new Runner();
  } catch (error) {
    throw lost(messageOf(error));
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
