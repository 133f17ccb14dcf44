// How a letter or a journal record is stored: JSON under a format version, by reference if it is large.
import { type ZodType, z } from "zod";
import { BlobRef } from "../store/blob-ref.ts";
import type { Blobs } from "../store/blobs.ts";
import { read, readJson, UnreadableError } from "./unreadable.ts";

const FORMAT_VERSION = 1;
const MAX_INLINE_BYTES = 256 * 1024;

const Envelope = z.object({ v: z.int(), value: z.unknown().optional(), blob: BlobRef.optional() });

export async function seal(json: string, blobs: Blobs): Promise<Uint8Array> {
  const inline = Buffer.from(`{"v":${FORMAT_VERSION},"value":${json}}`);
  if (inline.length <= MAX_INLINE_BYTES) return inline;
  return Buffer.from(JSON.stringify({ v: FORMAT_VERSION, blob: await blobs.put(Buffer.from(json)) }));
}

export async function unseal<Value>(
  what: string,
  schema: ZodType<Value>,
  data: Uint8Array,
  blobs: Blobs,
): Promise<Value> {
  const { v, value, blob } = readJson(what, Envelope, data);
  if (v > FORMAT_VERSION) throw new UnreadableError(what, `in format ${v}`);
  return blob ? readJson(what, schema, await blobs.get(blob)) : read(what, schema, value);
}
