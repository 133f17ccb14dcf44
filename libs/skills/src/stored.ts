// Where a tenant's skills lie on the bus. Each version has blobs of its own, so that it can be freed alone.
import { hash } from "node:crypto";
import { BlobRef, type Blobs, type Bus, type Table } from "@cuebus/actors";
import { normalized } from "@cuebus/system";
import { z } from "zod";

/** One version of a skill of the library: all that a sandbox needs to fetch it. */
export const SkillVersion = z.object({
  name: z.string(),
  id: z.string(),
  manifest: BlobRef,
  files: z.int(),
  bytes: z.int(),
});
export type SkillVersion = z.infer<typeof SkillVersion>;

export const StoredSkill = SkillVersion.extend({
  description: z.string(),
  onRequest: z.boolean(),
  digest: z.string(),
  updatedAt: z.number(),
});
export type StoredSkill = z.infer<typeof StoredSkill>;

export const skillTable = (bus: Bus, tenant: string): Table<StoredSkill> => bus.table("skills", tenant, StoredSkill);

/** A name may be in any script, and a row's key may not. */
export const keyOf = (name: string): string => hash("sha256", normalized(name, "NFKC"));

export const skillBlobs = (bus: Bus, tenant: string, id: string): Blobs => bus.blobsOf({ tenant, kind: "skill", id });

/** By name. */
export async function listSkills(bus: Bus, tenant: string): Promise<StoredSkill[]> {
  const latest = new Map<string, StoredSkill>();
  for await (const { key, value } of skillTable(bus, tenant).rows()) latest.set(key, value);
  return [...latest.values()].sort((one, other) => (one.name < other.name ? -1 : 1));
}
