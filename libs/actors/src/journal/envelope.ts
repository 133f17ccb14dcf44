// How a letter or a journal record is stored: JSON under a format version, by reference if it is large.
import { z } from "zod";
import { BlobRef, type Blobs } from "../store/blobs.ts";

const FORMAT_VERSION = 1;
const MAX_INLINE_BYTES = 256 * 1024;

const Envelope = z.object({ v: z.int(), value: z.unknown().optional(), blob: BlobRef.optional() });

export async function seal(json: string, blobs: Blobs): Promise<Uint8Array> {
  const inline = Buffer.from(`{"v":${FORMAT_VERSION},"value":${json}}`);
  if (inline.length <= MAX_INLINE_BYTES) return inline;
  return Buffer.from(JSON.stringify({ v: FORMAT_VERSION, blob: await blobs.put(Buffer.from(json)) }));
}

export async function unseal(data: Uint8Array, blobs: Blobs): Promise<unknown> {
  const { v, value, blob } = Envelope.parse(parseJson(data));
  if (v > FORMAT_VERSION) throw new Error(`This was stored in format ${v}, by a newer cuebus. Upgrade to read it.`);
  return blob ? parseJson(await blobs.get(blob)) : value;
}

const decoder = new TextDecoder();

export function parseJson(bytes: Uint8Array): unknown {
  return JSON.parse(decoder.decode(bytes));
}
