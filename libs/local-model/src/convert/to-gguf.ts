/// <reference lib="esnext.float16" />
import { createWriteStream, existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import {
  architectureMetadata,
  type Config,
  ggufNameOf,
  headSizeOf,
  parseConfig,
  ropeDivisors,
} from "./architecture.ts";
import {
  byteLengthOf,
  type ElementType,
  ggufHeader,
  type Metadata,
  paddingAfter,
  type TensorInfo,
} from "./gguf-header.ts";
import { listTensors, readTensor, type StoredTensor } from "./safetensors.ts";
import { tokenizerMetadata } from "./tokenizer.ts";

const PIECE_BYTES = 4 * 2 ** 20;

/** The small files that `describeModel` reads. The first two are required. */
export const DESCRIPTION_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"];

export interface ModelDescription {
  config: Config;
  metadata: Metadata;
}

interface OutputTensor extends TensorInfo {
  data(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** Needs no weights, so that a model which cannot be converted is refused before they are downloaded. */
export async function describeModel(folder: string): Promise<ModelDescription> {
  const read = (name: string) => readFile(join(folder, name), "utf8");
  const readIfThere = (name: string) => (existsSync(join(folder, name)) ? read(name) : undefined);
  const config = parseConfig(await read("config.json"));
  const files = {
    tokenizer: await read("tokenizer.json"),
    settings: await readIfThere("tokenizer_config.json"),
    chatTemplate: await readIfThere("chat_template.jinja"),
  };
  return { config, metadata: { ...architectureMetadata(config), ...tokenizerMetadata(files, config) } };
}

/** Writes safetensors weights as one GGUF file of the same precision, a few megabytes at a time. */
export async function convertToGguf(
  { config, metadata }: ModelDescription,
  weightFiles: string[],
  target: string,
  { onBytes, signal }: { onBytes?(done: number, total: number): void; signal?: AbortSignal | undefined } = {},
): Promise<void> {
  const stored = (await Promise.all(weightFiles.map(listTensors))).flat();
  const tensors = stored.flatMap((tensor) => planTensor(tensor, headSizeOf(config)) ?? []);
  const divisors = ropeDivisors(config);
  if (divisors) {
    const data = () => [new Uint8Array(divisors.buffer)];
    tensors.push({ name: "rope_freqs.weight", type: "F32", shape: [divisors.length], data });
  }
  const total = tensors.reduce((sum, tensor) => sum + byteLengthOf(tensor), 0);
  let done = 0;
  async function* contents() {
    yield ggufHeader(metadata, tensors);
    for (const tensor of tensors) {
      for await (const piece of tensor.data()) {
        yield piece;
        done += piece.length;
        onBytes?.(done, total);
      }
      yield paddingAfter(byteLengthOf(tensor));
    }
  }
  await pipeline(contents, createWriteStream(target), { signal });
}

function planTensor(stored: StoredTensor, headSize: number): OutputTensor | undefined {
  const name = ggufNameOf(stored.name);
  if (!name) return undefined;
  const rotated = /\.attn_[qk]\./.test(name);
  const headBytes = byteLengthOf({ type: stored.type, shape: stored.shape.with(0, headSize) });
  // llama.cpp wants norms and biases as 32-bit floats.
  const type = stored.shape.length === 1 ? "F32" : stored.type;
  return {
    name,
    type,
    shape: stored.shape,
    async *data() {
      for await (const piece of readTensor(stored, rotated ? headBytes : PIECE_BYTES)) {
        const ordered = rotated ? interleaveHalves(piece, headSize) : piece;
        yield type === stored.type ? ordered : widen(ordered, stored.type);
      }
    },
  };
}

/** RoPE turns pairs of a head's rows. Transformers pairs a row with the one half a head on; llama.cpp pairs neighbours. */
function interleaveHalves(head: Buffer, rows: number): Buffer {
  const rowBytes = head.length / rows;
  const row = (index: number) => head.subarray(index * rowBytes, (index + 1) * rowBytes);
  return Buffer.concat(Array.from({ length: rows / 2 }, (_, pair) => [row(pair), row(pair + rows / 2)]).flat());
}

function widen(halves: Buffer, type: ElementType): Uint8Array {
  const view = new DataView(halves.buffer, halves.byteOffset, halves.length);
  const elements = { length: halves.length / 2 };
  const wide =
    type === "BF16"
      ? Uint32Array.from(elements, (_, index) => view.getUint16(2 * index, true) << 16)
      : Float32Array.from(elements, (_, index) => view.getFloat16(2 * index, true));
  return new Uint8Array(wide.buffer);
}
