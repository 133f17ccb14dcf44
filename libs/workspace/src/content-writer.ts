import { type Blobs, CHUNK_BYTES, chunkHash } from "@cuebus/actors";
import type { Content } from "./nodes.ts";

/** Every chunk costs a write to the broker's disk, so files up to this size share one. */
const PACKED_BYTES = CHUNK_BYTES / 4;
const WRITES_IN_FLIGHT = 4;

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

interface Pack {
  parts: Uint8Array[];
  size: number;
  /** Shared by the contents in the pack, and filled in once its name is known. */
  chunks: string[];
}

/** Stores the bytes of many files, holding a few chunks in memory at most. */
export class ContentWriter {
  readonly #blobs: Pick<Blobs, "putChunk">;
  readonly #writes: Promise<unknown>[] = [];
  #pack: Pack = { parts: [], size: 0, chunks: [] };

  constructor(blobs: Pick<Blobs, "putChunk">) {
    this.#blobs = blobs;
  }

  /** The result is complete only after `flush`. What it shares with `previous` is not stored again. */
  async add(bytes: Bytes, previous?: Content): Promise<Content> {
    const stored = new Set(previous?.chunks);
    const chunks: string[] = [];
    let size = 0;
    for await (const piece of inChunks(bytes)) {
      const name = chunkHash(piece);
      if (size === 0 && piece.length <= PACKED_BYTES) {
        const content = { size: piece.length, digest: name };
        if (previous?.digest !== name) return { ...content, ...(await this.#addToPack(piece)) };
        return { ...content, chunks: previous.chunks, offset: previous.offset };
      }
      size += piece.length;
      chunks.push(name);
      if (!stored.has(name)) await this.#write(piece);
      stored.add(name);
    }
    return { size, digest: size > 0 ? chunkHash(Buffer.from(chunks.join())) : "", chunks };
  }

  async flush(): Promise<void> {
    await this.#closePack();
    await Promise.all(this.#writes.splice(0));
  }

  async #addToPack(bytes: Uint8Array): Promise<Pick<Content, "chunks" | "offset">> {
    while (this.#pack.size + bytes.length > CHUNK_BYTES) await this.#closePack();
    const { parts, size, chunks } = this.#pack;
    parts.push(bytes);
    this.#pack.size += bytes.length;
    return { chunks, offset: size || undefined };
  }

  async #closePack(): Promise<void> {
    const { parts, size, chunks } = this.#pack;
    if (size === 0) return;
    this.#pack = { parts: [], size: 0, chunks: [] };
    const bytes = Buffer.concat(parts);
    chunks.push(chunkHash(bytes));
    await this.#write(bytes);
  }

  async #write(bytes: Uint8Array): Promise<void> {
    const write = this.#blobs.putChunk(bytes);
    // A failure surfaces when the write's turn comes to be awaited.
    write.catch(() => {});
    this.#writes.push(write);
    if (this.#writes.length > WRITES_IN_FLIGHT) await this.#writes.shift();
  }
}

/** Copies of the bytes in pieces of CHUNK_BYTES. Only the last is shorter, and none is empty. */
async function* inChunks(bytes: Bytes): AsyncGenerator<Buffer> {
  let parts: Uint8Array[] = [];
  let room = CHUNK_BYTES;
  for await (let part of bytes) {
    while (part.length >= room) {
      yield Buffer.concat([...parts, part.subarray(0, room)]);
      part = part.subarray(room);
      parts = [];
      room = CHUNK_BYTES;
    }
    if (part.length > 0) parts.push(part);
    room -= part.length;
  }
  if (room < CHUNK_BYTES) yield Buffer.concat(parts);
}
