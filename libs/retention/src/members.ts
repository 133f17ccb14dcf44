// Which tasks a context still has. One row decides, so a follow-up and the deletion of the last task cannot cross.
import type { Bus, ContextKey, Table, TaskKey } from "@cuebus/actors";
import { CuebusError } from "@cuebus/system";
import { z } from "zod";

/** A context with no row has only its first task, whose id is the context's. */
const Members = z.object({
  /** When each joined. */
  followUps: z.record(z.string(), z.number()),
  deleted: z.array(z.string()),
});
export type Members = z.infer<typeof Members>;

const FIRST_TASK_ALONE: Members = { followUps: {}, deleted: [] };

export function membersTable(bus: Bus, tenant: string): Table<Members> {
  return bus.table("contexts", tenant, Members);
}

export async function readMembers(bus: Bus, { tenant, context }: ContextKey): Promise<Members> {
  return (await membersTable(bus, tenant).get(context)) ?? FIRST_TASK_ALONE;
}

export function tasksOf({ context }: ContextKey, { followUps }: Members): string[] {
  return [context, ...Object.keys(followUps)];
}

export function remaining(key: ContextKey, members: Members): string[] {
  const deleted = new Set(members.deleted);
  return tasksOf(key, members).filter((task) => !deleted.has(task));
}

export function taskNotFound(task: string): CuebusError {
  return new CuebusError("not_found", "TASK_NOT_FOUND", `There is no task ${task}.`);
}

export async function isDeleted(bus: Bus, key: TaskKey): Promise<boolean> {
  // In this order, since the row is dropped only after the purge.
  return (await readMembers(bus, key)).deleted.includes(key.task) || bus.contexts.isPurged(key);
}

/** Keeps a context's storage for a follow-up. Call it just before submitting that. */
export async function joinContext(bus: Bus, key: TaskKey): Promise<void> {
  if (await bus.contexts.isPurged(key)) throw taskNotFound(key.context);
  await membersTable(bus, key.tenant).update(key.context, (members = FIRST_TASK_ALONE) => {
    if (remaining(key, members).length === 0) throw taskNotFound(key.context);
    return { ...members, followUps: { ...members.followUps, [key.task]: Date.now() } };
  });
}

/** Returns the members as they then stand. */
export async function leaveContext(bus: Bus, key: TaskKey): Promise<Members> {
  await membersTable(bus, key.tenant).update(key.context, (members = FIRST_TASK_ALONE) =>
    members.deleted.includes(key.task) ? undefined : { ...members, deleted: [...members.deleted, key.task] },
  );
  return readMembers(bus, key);
}
