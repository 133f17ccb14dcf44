// Where a thread's tasks have been applied. The row goes with the thread, since follow-ups outlive a deleted task.
import type { Bus, Table, ThreadKey } from "@cuebus/actors";
import { z } from "zod";

/** Well within what a row holds. It is the latest that count. */
const KEPT = 2_000;

/** Oldest first. */
const Applied = z.array(z.object({ task: z.string(), place: z.string() }));
export type Applied = z.infer<typeof Applied>;

export function appliedTable(bus: Bus, tenant: string): Table<Applied> {
  return bus.table("applied", tenant, Applied);
}

export async function readApplied(bus: Bus, { tenant, thread }: ThreadKey): Promise<Applied> {
  return (await appliedTable(bus, tenant).get(thread)) ?? [];
}

export async function noteApplied(bus: Bus, key: ThreadKey, tasks: string[], place: string): Promise<void> {
  await appliedTable(bus, key.tenant).update(key.thread, (all = []) => {
    const known = new Set(all.filter((one) => one.place === place).map(({ task }) => task));
    const added = tasks.filter((task) => !known.has(task)).map((task) => ({ task, place }));
    return added.length > 0 ? [...all, ...added].slice(-KEPT) : undefined;
  });
}

/** The index of the last of these tasks that was applied at a place, or -1. */
export const lastApplied = (applied: Applied, tasks: string[], place: string): number =>
  Math.max(-1, ...applied.filter((one) => one.place === place).map((one) => tasks.indexOf(one.task)));
