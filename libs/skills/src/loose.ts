// Versions that the library may not point at: on their way in, replaced or removed. Tasks copy no skill, so a version
// stays until the last task that started with it has ended.
import type { Bus, Table } from "@cuebus/actors";
import { isFinal } from "@cuebus/protocol";
import { type StateRow, taskKeyOf, taskStates } from "@cuebus/task";
import { z } from "zod";
import { readFrozen } from "./frozen.ts";
import { keyOf, skillBlobs, skillTable } from "./stored.ts";

export const LOOSE_SKILLS = "loose-skills";
/** Longer than any change to the library takes. */
const SETTLE_MS = 10 * 60_000;

export const LooseSkill = z.object({
  name: z.string(),
  at: z.number(),
  isArriving: z.boolean(),
  /** A task that was found to have it, which spares a search until that one ends. */
  heldBy: z.string().optional(),
});
export type LooseSkill = z.infer<typeof LooseSkill>;

/** By the version's id. */
export const looseTable = (bus: Bus, tenant: string): Table<LooseSkill> => bus.table(LOOSE_SKILLS, tenant, LooseSkill);

const isUnfinished = (row?: StateRow): boolean => !!row && !row.deleted && !isFinal(row.state);

/** It can be repeated, and any number may run at once. */
export async function freeIfUnused(bus: Bus, tenant: string, id: string, note: LooseSkill, now: number): Promise<void> {
  const loose = looseTable(bus, tenant);
  const isSettled = now - note.at >= SETTLE_MS;
  if (note.isArriving && !isSettled) return;
  if ((await skillTable(bus, tenant).get(keyOf(note.name)))?.id === id) {
    if (isSettled) await loose.delete(id, ({ at }) => at === note.at);
    return;
  }
  const heldBy = await findHolder(bus, tenant, id, note.heldBy);
  if (heldBy) {
    await loose.update(id, (row = note) => (row.heldBy === heldBy ? undefined : { ...row, heldBy }));
    return;
  }
  await skillBlobs(bus, tenant, id).free();
  await loose.delete(id);
}

/** A task is in the index before it starts, so one that is not found here can no longer come upon the version. */
async function findHolder(bus: Bus, tenant: string, id: string, likely?: string): Promise<string | undefined> {
  const tasks = taskStates(bus, tenant);
  async function holds(task: string): Promise<boolean> {
    const key = taskKeyOf(tenant, task);
    if (!key) return false;
    const frozen = await readFrozen(bus, key).catch(() => undefined);
    // One that is just starting may have read the library already.
    return frozen?.library.some((version) => version.id === id) ?? true;
  }
  if (likely && isUnfinished(await tasks.get(likely)) && (await holds(likely))) return likely;
  for await (const { key, value } of tasks.rows()) if (isUnfinished(value) && (await holds(key))) return key;
  return undefined;
}
