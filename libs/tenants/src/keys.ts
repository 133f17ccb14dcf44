// A key is `cuebus_ID_RANDOM`. With 256 random bits it cannot be guessed, so a plain hash protects it.
import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { Scope } from "./scope.ts";

export const KeyRecord = z.object({
  id: z.string(),
  tenant: z.string(),
  name: z.string(),
  scope: Scope,
  user: z.string().optional(),
  /** The only agent whose tasks it starts and sees. */
  agent: z.string().optional(),
  hash: z.string(),
  createdAt: z.number(),
  revokedAt: z.number().optional(),
});
export type KeyRecord = z.infer<typeof KeyRecord>;

export type KeyGrant = Pick<KeyRecord, "tenant" | "name" | "scope" | "user" | "agent">;

const KEY_ID = /^[0-9a-f]{16}$/;

export const isKeyId = (text: string): boolean => KEY_ID.test(text);

/** 0.1.0 would take a pinned key for a free one. With a hash of another kind, it takes it for no key at all. */
export const hashOf = (secret: string, { agent }: Pick<KeyRecord, "agent"> = {}): string =>
  hash(agent === undefined ? "sha256" : "sha512-256", secret);

export function mintKey(grant: KeyGrant, now: number): { key: KeyRecord; secret: string } {
  const id = randomBytes(8).toString("hex");
  const secret = `cuebus_${id}_${randomBytes(32).toString("hex")}`;
  return { key: { ...grant, id, hash: hashOf(secret, grant), createdAt: now }, secret };
}

/** Undefined for text that is not in the form of our keys. */
export function keyIdOf(secret: string): string | undefined {
  const id = secret.split("_", 2)[1];
  return id !== undefined && isKeyId(id) ? id : undefined;
}

export function opens(key: KeyRecord, secret: string): boolean {
  return timingSafeEqual(Buffer.from(key.hash), Buffer.from(hashOf(secret, key)));
}
