// A real small embedding model, all-MiniLM-L6-v2, behind a real OpenAI-compatible server, llama.cpp's.
import { existsSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { spawnTethered } from "@cuebus/system";
import { cacheFolder, ensureTool } from "@cuebus/tools";
import { byteLengthOf, ggufHeader, paddingAfter } from "../../../libs/local-model/src/convert/gguf-header.ts";
import { listTensors, readTensor } from "../../../libs/local-model/src/convert/safetensors.ts";

const MODEL = "sentence-transformers/all-MiniLM-L6-v2";
/** The first that fits a tensor's name counts. */
const TENSOR_NAMES = Object.entries({
  word_embeddings: "token_embd",
  position_embeddings: "position_embd",
  token_type_embeddings: "token_types",
  "embeddings.LayerNorm": "token_embd_norm",
  "self.query": "attn_q",
  "self.key": "attn_k",
  "self.value": "attn_v",
  "attention.output.dense": "attn_output",
  "attention.output.LayerNorm": "attn_output_norm",
  "intermediate.dense": "ffn_up",
  "output.dense": "ffn_down",
  "output.LayerNorm": "layer_output_norm",
});

export async function startMiniLm(): Promise<{
  embeddingsUrl: string;
  embeddingsModel: string;
  stop(): Promise<void>;
}> {
  const file = join(cacheFolder(), "bench", "all-MiniLM-L6-v2.gguf");
  if (!existsSync(file)) await convert(file);
  const args = ["--model", file, "--embeddings", "--host", "127.0.0.1", "--port", "0", "--threads", "1"];
  const server = spawnTethered((await ensureTool("llama-server")).path, args);
  const { promise: origin, resolve, reject } = Promise.withResolvers<string>();
  let last = "";
  createInterface({ input: server.stderr }).on("line", (line) => {
    last = line;
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) resolve(address);
  });
  void server.exited.then(() => reject(new Error(`llama-server did not start: ${last}`)));
  return { embeddingsUrl: `${await origin}/v1`, embeddingsModel: MODEL, stop: server.stop };
}

async function download(name: string): Promise<Buffer> {
  const response = await fetch(`${process.env.HF_ENDPOINT ?? "https://huggingface.co"}/${MODEL}/resolve/main/${name}`);
  if (!response.ok) throw new Error(`Cannot fetch ${name} of ${MODEL}: status ${response.status}.`);
  return Buffer.from(await response.arrayBuffer());
}

async function convert(file: string): Promise<void> {
  const weights = `${file}.safetensors`;
  await mkdir(join(file, ".."), { recursive: true });
  await writeFile(weights, withoutPositionIds(await download("model.safetensors")));
  const words = (await download("vocab.txt")).toString().trimEnd().split("\n");
  const isSpecial = (word: string): boolean => /^\[.+]$/.test(word);
  // llama.cpp marks the start of a word, where WordPiece marks its continuation.
  const tokens = words.map((word) => (isSpecial(word) ? word : word.startsWith("##") ? word.slice(2) : `▁${word}`));
  const tensors = (await listTensors(weights)).flatMap((stored) => {
    const name = TENSOR_NAMES.find(([part]) => stored.name.includes(part))?.[1];
    const layer = /layer\.(\d+)/.exec(stored.name)?.[1];
    return name ? { ...stored, name: `${layer ? `blk.${layer}.` : ""}${name}.${stored.name.split(".").at(-1)}` } : [];
  });
  const metadata = {
    "general.architecture": "bert",
    "bert.block_count": { u32: 6 },
    "bert.context_length": { u32: 512 },
    "bert.embedding_length": { u32: 384 },
    "bert.feed_forward_length": { u32: 1_536 },
    "bert.attention.head_count": { u32: 12 },
    "bert.attention.layer_norm_epsilon": { f32: 1e-12 },
    "bert.attention.causal": false,
    "bert.pooling_type": { u32: 1 },
    "tokenizer.ggml.model": "bert",
    "tokenizer.ggml.tokens": { strings: tokens },
    "tokenizer.ggml.token_type": { i32s: words.map((word) => (isSpecial(word) ? 3 : 1)) },
    "tokenizer.ggml.token_type_count": { u32: 2 },
  };
  const parts: Buffer[] = [ggufHeader(metadata, tensors)];
  for (const tensor of tensors) {
    parts.push(...(await Array.fromAsync(readTensor(tensor, 2 ** 24))), paddingAfter(byteLengthOf(tensor)));
  }
  await writeFile(`${file}.part`, parts);
  await Promise.all([rename(`${file}.part`, file), rm(weights)]);
}

/** The one tensor of integers, which the reader of weights does not take. */
function withoutPositionIds(file: Buffer): Buffer {
  const length = Number(file.readBigUInt64LE());
  const { "embeddings.position_ids": _, ...header } = JSON.parse(file.toString("utf8", 8, 8 + length));
  file.write(JSON.stringify(header).padEnd(length), 8);
  return file;
}
