import { open } from "node:fs/promises";
import { basename } from "node:path";
import { z } from "zod";
import { unconvertible } from "../errors.ts";
import { byteLengthOf, type TensorInfo } from "./gguf-header.ts";
import { parseJson } from "./parse-json.ts";

/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

const Entry = z.object({
  dtype: z.enum(["F32", "F16", "BF16"]),
  shape: z.array(z.int().positive()),
  data_offsets: z.tuple([z.int().nonnegative(), z.int().nonnegative()]),
});
const Header = z.object({ __metadata__: z.unknown().optional() }).catchall(Entry);

export interface StoredTensor extends TensorInfo {
  file: string;
  start: number;
}

export async function listTensors(file: string): Promise<StoredTensor[]> {
  const damaged = () => unconvertible(`${basename(file)} is not a whole safetensors file`);
  await using handle = await open(file);
  const { size } = await handle.stat();
  const { buffer: prefix } = await handle.read(Buffer.alloc(8), 0, 8, 0);
  const length = Number(prefix.readBigUInt64LE());
  if (length > MAX_HEADER_BYTES || 8 + length > size) throw damaged();
  const { buffer: json } = await handle.read(Buffer.alloc(length), 0, length, 8);
  const { __metadata__, ...entries } = parseJson(basename(file), json.toString(), Header);
  return Object.entries(entries).map(
    ([
      name,
      {
        dtype,
        shape,
        data_offsets: [from, to],
      },
    ]) => {
      const tensor = { name, type: dtype, shape, file, start: 8 + length + from };
      if (to - from !== byteLengthOf(tensor) || 8 + length + to > size) throw damaged();
      return tensor;
    },
  );
}

/** The tensor's bytes, in pieces of exactly `pieceBytes` but for the last. */
export async function* readTensor(tensor: StoredTensor, pieceBytes: number): AsyncGenerator<Buffer> {
  await using handle = await open(tensor.file);
  const total = byteLengthOf(tensor);
  for (let done = 0; done < total; done += pieceBytes) {
    const piece = Buffer.allocUnsafe(Math.min(pieceBytes, total - done));
    const { bytesRead } = await handle.read(piece, 0, piece.length, tensor.start + done);
    if (bytesRead < piece.length) throw new Error(`${tensor.file} changed while it was read.`);
    yield piece;
  }
}
