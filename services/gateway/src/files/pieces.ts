import type { Bytes } from "@cuebus/workspace";
import { PIECE_BYTES } from "../rpc/limits.ts";

/** The same bytes as messages: none too large for a client, and not one for every line of a patch. */
export async function* inPieces(bytes: Bytes): AsyncGenerator<{ data: Buffer }> {
  let waiting: Uint8Array[] = [];
  let room = PIECE_BYTES;
  for await (let part of bytes) {
    while (part.length >= room) {
      yield { data: Buffer.concat([...waiting, part.subarray(0, room)]) };
      part = part.subarray(room);
      waiting = [];
      room = PIECE_BYTES;
    }
    waiting.push(part);
    room -= part.length;
  }
  if (room < PIECE_BYTES) yield { data: Buffer.concat(waiting) };
}
