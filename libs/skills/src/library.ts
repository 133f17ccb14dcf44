// Changes to a tenant's library. A version is noted as loose before its row comes or goes, so no crash can lose track of it.
import { randomBytes } from "node:crypto";
import { type Bus, isStoreFull } from "@cuebus/actors";
import { CuebusError, headOf } from "@cuebus/system";
import { writeManifest } from "@cuebus/workspace";
import type { Bundle } from "./bundle.ts";
import { freeIfUnused, looseTable } from "./loose.ts";
import { keyOf, listSkills, type StoredSkill, skillBlobs, skillTable } from "./stored.ts";

// Every sandbox of the tenant is given all of it.
const MAX_SKILLS = 1_000;
const MAX_LIBRARY_FILES = 20_000;
const MAX_LIBRARY_MIB = 256;

export interface Added {
  skill: StoredSkill;
  change: "added" | "replaced" | "unchanged";
}

export async function addSkill(bus: Bus, tenant: string, bundle: Bundle): Promise<Added> {
  const { name, description, onRequest, files, bytes, digest, changes, chunks } = bundle;
  const known = await skillTable(bus, tenant).get(keyOf(name));
  if (known?.digest === digest) return { skill: known, change: "unchanged" };
  const others = (await listSkills(bus, tenant)).filter((skill) => skill.name !== name);
  const total = (what: "files" | "bytes"): number => others.reduce((sum, one) => sum + one[what], bundle[what]);
  if (others.length >= MAX_SKILLS || total("files") > MAX_LIBRARY_FILES || total("bytes") > MAX_LIBRARY_MIB * 2 ** 20) {
    const text = `A library holds at most ${MAX_SKILLS} skills, ${MAX_LIBRARY_FILES} files and ${MAX_LIBRARY_MIB} MiB. Remove some first.`;
    throw new CuebusError("too_large", "LIBRARY_FULL", text);
  }
  await bus.ensureRoom();

  const id = randomBytes(12).toString("hex");
  const [blobs, loose] = [skillBlobs(bus, tenant, id), looseTable(bus, tenant)];
  await loose.update(id, () => ({ name, at: Date.now(), isArriving: true }));
  for (const chunk of chunks) await blobs.putChunk(chunk);
  const manifest = await writeManifest(blobs, { version: 1, changes });
  const skill = { name, id, manifest, files, bytes, description, onRequest, digest, updatedAt: Date.now() };
  const replaced = await swap(bus, tenant, name, skill);
  await loose.delete(id, ({ isArriving }) => isArriving);
  return { skill, change: replaced ? "replaced" : "added" };
}

export async function removeSkill(bus: Bus, tenant: string, name: string): Promise<StoredSkill> {
  const removed = await swap(bus, tenant, name, undefined);
  if (removed) return removed;
  throw new CuebusError("not_found", "SKILL_NOT_FOUND", `There is no skill ${JSON.stringify(headOf(name, 100))}.`);
}

/** Returns the version whose place `next` has taken. */
async function swap(bus: Bus, tenant: string, name: string, next?: StoredSkill): Promise<StoredSkill | undefined> {
  const [table, key] = [skillTable(bus, tenant), keyOf(name)];
  for (;;) {
    const old = await table.get(key);
    if (!old && !next) return undefined;
    const note = { name, at: Date.now(), isArriving: false };
    const noting = old && looseTable(bus, tenant).update(old.id, () => note);
    // In a full store, only the removal can make room for the note.
    await noting?.catch((error) => (!next && isStoreFull(error) ? undefined : Promise.reject(error)));
    let isSwapped = false;
    if (next) {
      await table.update(key, (row) => {
        isSwapped = row?.id === old?.id;
        return isSwapped ? next : undefined;
      });
    } else isSwapped = await table.delete(key, (row) => row.id === old?.id);
    if (!isSwapped) continue;
    if (old) await freeIfUnused(bus, tenant, old.id, note, note.at);
    return old;
  }
}
