import { setTimeout as sleep } from "node:timers/promises";
import { type Bus, isStoreFull, NO_TEXT, type Table, type TaskKey } from "@cuebus/actors";
import { isFinal } from "@cuebus/protocol";
import { CuebusError } from "@cuebus/system";
import { deleteSnapshots, summaryOf, type TaskViews, taskAddress, taskIndex } from "@cuebus/task";
import { z } from "zod";
import { isDeleted, leaveThread, readMembers, remaining, taskNotFound } from "./members.ts";
import { goingOnFrom, purgeIfUnused } from "./unused.ts";

const PARK_WITHIN_MS = 10_000;

/** A deletion that the sweep goes over once more: after a crash, and for what was written late. `context` is its thread. */
export const Deletion = z.object({ context: z.string(), at: z.number() });
export type Deletion = z.infer<typeof Deletion>;

export const DELETIONS = "deletions";

export function deletions(bus: Bus, tenant: string): Table<Deletion> {
  return bus.table(DELETIONS, tenant, Deletion, NO_TEXT);
}

/** Calls back for the deletions of the last minutes, and then for each new one, until what it returns is called. */
export function watchDeletions(bus: Bus, listener: (key: TaskKey) => void): Promise<() => void> {
  return bus.everyTenant(DELETIONS, Deletion).follow(({ tenant, key: task, value }) => {
    if (value) listener({ tenant, thread: value.context, task });
  });
}

/** Hides a task that has ended, and purges it unless follow-ups go on from it. Returns those: it goes with the last. */
export async function deleteTask(bus: Bus, views: TaskViews, key: TaskKey): Promise<string[]> {
  if (await isDeleted(bus, key)) throw taskNotFound(key.task);
  const { submission, outcome, state } = (await views.get(key)).status;
  if (!submission) throw taskNotFound(key.task);
  if (!outcome) {
    throw new CuebusError("conflict", "TASK_NOT_FINISHED", `Task ${key.task} is ${state}. Cancel it first.`);
  }
  const carryOut = async (): Promise<void> => {
    await deletions(bus, key.tenant).update(key.task, () => ({ context: key.thread, at: Date.now() }));
    await hide(bus, views, key);
    const members = await leaveThread(bus, key);
    const isLast = remaining(key, members).length === 0;
    if ((!isLast && key.task === key.thread) || !(await isParked(bus, key))) return;
    await (isLast ? bus.threads.purge(key) : purgeIfUnused(bus, key, members));
  };
  try {
    await carryOut();
  } catch (error) {
    // Noting a deletion takes room too. Where it frees the thread, the freeing can come first.
    if (!isStoreFull(error) || remaining(key, await readMembers(bus, key)).some((task) => task !== key.task))
      throw error;
    await bus.threads.purge(key);
    await carryOut();
  }
  views.forget(key);
  return (await bus.threads.isPurged(key)) ? [] : goingOnFrom(bus, key, await readMembers(bus, key));
}

/** Takes the task out of lists, and what its user wrote, a rating too, out of the tables. */
export async function hide(bus: Bus, views: TaskViews, key: TaskKey): Promise<void> {
  const index = taskIndex(bus, key.tenant);
  // Reading a task's journals is slow, and adds nothing to a row that shows its end.
  const summary = isFinal((await index.get(key.task))?.state ?? "") ? undefined : summaryOf(await views.get(key));
  await index.update(key.task, (row) => {
    const latest = summary ?? row;
    if (!latest || row?.deleted) return undefined;
    // An erasure also hides tasks that have not ended, and the queue must not admit those.
    const state = isFinal(latest.state) ? latest.state : "canceled";
    return { ...latest, state, title: "", metadata: {}, user: undefined, share: undefined, deleted: true };
  });
  await bus.table("feedback", key.tenant, z.unknown()).delete(key.task);
  await deleteSnapshots(bus, key);
}

/** A task that has only just ended may still have to give back its place among its tenant's running tasks. */
async function isParked(bus: Bus, key: TaskKey): Promise<boolean> {
  const deadline = performance.now() + PARK_WITHIN_MS;
  while ((await bus.mail.peek(taskAddress(key))).size > 0) {
    if (performance.now() > deadline) return false;
    await sleep(25);
  }
  return true;
}
