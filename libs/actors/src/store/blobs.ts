import { hash } from "node:crypto";
import { promisify } from "node:util";
import { zstdCompress, zstdDecompress } from "node:zlib";
import { subjectOf, type ThreadKey } from "../address.ts";
import type { Link } from "../nats/link.ts";
import { isConflict, persist } from "../nats/persist.ts";
import { BLOBS } from "../nats/stream-rules.ts";
import type { BlobRef } from "./blob-ref.ts";

/** Half of the server's default `max_payload`, which leaves room for headers and for bytes that do not compress. */
export const CHUNK_BYTES = 512 * 1024;

const compress = promisify(zstdCompress);
const decompress = promisify(zstdDecompress);

export function chunkHash(bytes: Uint8Array): string {
  return hash("sha256", bytes, "base64url");
}

/** Something that a tenant keeps outside any task. */
export interface BlobOwner {
  tenant: string;
  kind: string;
  id: string;
}

/** A thread's or an owner's content-addressed store: one compressed message for each chunk, stored once. */
export class Blobs {
  readonly #link: Link;
  /** An owner's is one token longer than a thread's, so neither can name the other's chunks. */
  readonly #place: string[];

  constructor(link: Link, key: ThreadKey | BlobOwner) {
    this.#link = link;
    this.#place = "thread" in key ? [key.tenant, key.thread] : [key.tenant, key.kind, key.id];
  }

  /** Stores at most CHUNK_BYTES and returns their hash. */
  async putChunk(bytes: Uint8Array): Promise<string> {
    if (bytes.length > CHUNK_BYTES) throw new RangeError(`A chunk holds at most ${CHUNK_BYTES} bytes.`);
    const name = chunkHash(bytes);
    const subject = this.#subject(name);
    const packed = await compress(bytes);
    await persist(this.#link.connection, () =>
      this.#link.jetstream
        .publish(subject, packed, { expect: { lastSubjectSequence: 0 } })
        .catch((error) => (isConflict(error) ? undefined : Promise.reject(error))),
    );
    return name;
  }

  async getChunk(name: string): Promise<Buffer> {
    const { connection, manager } = this.#link;
    const query = { last_by_subj: this.#subject(name) };
    // Any replica answers a direct get, but only the leader can say that a chunk is not there.
    const stored = await persist(
      connection,
      async () => (await manager.direct.getMessage(BLOBS, query)) ?? manager.streams.getMessage(BLOBS, query),
    );
    if (!stored) throw new Error(`Blob chunk ${name} is missing.`);
    const bytes = await decompress(stored.data);
    if (chunkHash(bytes) !== name) throw new Error(`Blob chunk ${name} is damaged.`);
    return bytes;
  }

  async put(bytes: Uint8Array): Promise<BlobRef> {
    const chunks: string[] = [];
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      chunks.push(await this.putChunk(bytes.subarray(start, start + CHUNK_BYTES)));
    }
    return { size: bytes.length, chunks };
  }

  async get({ chunks }: BlobRef): Promise<Buffer> {
    return Buffer.concat(await Array.fromAsync(chunks, (name) => this.getChunk(name)));
  }

  /** Drops every chunk. */
  async free(): Promise<void> {
    const filter = `${subjectOf("blob", ...this.#place)}.*`;
    await persist(this.#link.connection, () => this.#link.manager.streams.purge(BLOBS, { filter }));
  }

  #subject(name: string): string {
    return subjectOf("blob", ...this.#place, name);
  }
}
