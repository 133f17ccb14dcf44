// The framing of Connect's streams: a byte of flags, a length in four bytes, and the data.
import { malformed, requestTooLarge } from "../rpc/failure.ts";
import { MAX_REQUEST_BYTES } from "../rpc/limits.ts";

const HEAD_BYTES = 5;

export const FLAGS = { plain: 0, compressed: 1, end: 2 };

export interface Envelope {
  flags: number;
  data: Buffer;
}

export function writeEnvelope({ flags, data }: Envelope): Buffer {
  const head = Buffer.alloc(HEAD_BYTES, flags);
  head.writeUInt32BE(data.length, 1);
  return Buffer.concat([head, data]);
}

export async function* readEnvelopes(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Envelope> {
  // A head is filled first, and then the data that it announces.
  const head = Buffer.alloc(HEAD_BYTES);
  let target = head;
  let filled = 0;
  for await (let chunk of chunks) {
    for (;;) {
      const taken = chunk.copy(target, filled);
      chunk = chunk.subarray(taken);
      filled += taken;
      if (filled < target.length) break;
      filled = 0;
      if (target === head) {
        if (head.readUInt32BE(1) > MAX_REQUEST_BYTES) throw requestTooLarge();
        target = Buffer.alloc(head.readUInt32BE(1));
      } else {
        yield { flags: head.readUInt8(0), data: target };
        target = head;
      }
    }
  }
  if (filled > 0 || target !== head) throw malformed("it ends in the middle of a message");
}
