import type { Blobs } from "@cuebus/actors";
import { LRUCache } from "lru-cache";
import type { Content } from "./nodes.ts";

const CACHED_PACKS = 64;

/** Reads stored files. Use one for a whole listing: it remembers the chunks that small files share. */
export class ContentReader {
  readonly #blobs: Pick<Blobs, "getChunk">;
  readonly #packs: LRUCache<string, Promise<Buffer>>;

  constructor(blobs: Pick<Blobs, "getChunk">) {
    this.#blobs = blobs;
    this.#packs = new LRUCache({ max: CACHED_PACKS, memoMethod: (name) => blobs.getChunk(name) });
  }

  /** A file's bytes, in pieces of at most CHUNK_BYTES. */
  async *read({ size, chunks, offset = 0 }: Content): AsyncGenerator<Buffer> {
    for (const name of chunks) {
      if (chunks.length > 1) yield await this.#blobs.getChunk(name);
      else yield (await this.#packs.memo(name)).subarray(offset, offset + size);
    }
  }

  /** For a file that is known to be small. */
  async whole(content: Content): Promise<Buffer> {
    return Buffer.concat(await Array.fromAsync(this.read(content)));
  }
}
