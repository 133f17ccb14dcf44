type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Passes the bytes on, and throws `tooLarge()` in place of the chunk that would take them past `maxBytes`. */
export async function* atMost(source: Bytes, maxBytes: number, tooLarge: () => Error): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge();
    yield chunk;
  }
}

/** A refusal destroys a stream. One that must still carry the answer is given as `iterator({ destroyOnReturn: false })`. */
export function readAll(source: Bytes, maxBytes: number, tooLarge: () => Error): Promise<Buffer> {
  return readStart(atMost(source, maxBytes, tooLarge), maxBytes + 1);
}

/** Whole chunks, until there are `enough` bytes or no more. The rest can still be read. */
export async function readStart(chunks: AsyncIterator<Uint8Array>, enough: number): Promise<Buffer> {
  // A list of the chunks would take a hundred times their size from a sender of single bytes.
  let room = Buffer.alloc(0);
  let size = 0;
  while (size < enough) {
    const { done, value: chunk } = await chunks.next();
    if (done) break;
    const needed = size + chunk.length;
    if (needed > room.length) room = Buffer.concat([room], Math.max(needed, Math.min(enough, 2 * room.length)));
    room.set(chunk, size);
    size = needed;
  }
  return room.subarray(0, size);
}
