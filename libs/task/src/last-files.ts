// A task's end waits for its sandbox's last files, so that whoever has seen the end finds them, and nothing changes after it.
import type { Bus, TaskKey } from "@cuebus/actors";
import { SANDBOX_ACTOR } from "@cuebus/protocol";
import { taskOf } from "./keys.ts";
import { applySandboxRecord, hasMoreToStore } from "./sandbox-view.ts";
import type { TaskViews } from "./views.ts";

/** A sandbox that is closing journals a sign of life this often, however long its files take. */
export const CLOSING_PULSE_MS = 1_000;
/** After this long without one, its service is taken for dead, and the task ends with what is stored. */
const SILENCE_MS = 6 * CLOSING_PULSE_MS;

const sandboxOf = (key: TaskKey) => ({ ...taskOf(key), actor: SANDBOX_ACTOR });

export async function hasFilesToCome(views: TaskViews, key: TaskKey): Promise<boolean> {
  return hasMoreToStore((await views.get(key)).sandbox);
}

/** Returns once the sandbox has closed or fallen silent, or when `signal` aborts. */
export async function waitForLastFiles(bus: Bus, views: TaskViews, key: TaskKey, signal: AbortSignal): Promise<void> {
  const view = await views.get(key);
  const sandbox = { ...view.sandbox };
  if (!sandbox.isOpen) return;
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), SILENCE_MS);
  try {
    const stop = AbortSignal.any([signal, silence.signal]);
    for await (const record of bus.journals.follow(sandboxOf(key), view.sandboxSequence, stop)) {
      applySandboxRecord(sandbox, record, () => true);
      if (!sandbox.isOpen) return;
      // A service that only claims it, over and over, gets nowhere.
      if (record.step) timer.refresh();
    }
  } finally {
    clearTimeout(timer);
  }
}
