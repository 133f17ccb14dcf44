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
export async function readAll(source: Bytes, maxBytes: number, tooLarge: () => Error): Promise<Buffer> {
  // A list of the chunks would take a hundred times their size from a sender of single bytes.
  let room = Buffer.alloc(0);
  let size = 0;
  for await (const chunk of atMost(source, maxBytes, tooLarge)) {
    const needed = size + chunk.length;
    if (needed > room.length) room = Buffer.concat([room], Math.min(maxBytes, Math.max(needed, 2 * room.length)));
    room.set(chunk, size);
    size = needed;
  }
  return room.subarray(0, size);
}
