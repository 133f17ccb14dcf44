import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { GGMLQuantizationType, gguf } from "@huggingface/gguf";
import { expect, test } from "vitest";
import { folderWith } from "../testing/folder.ts";
import { safetensors, tinyModel } from "../testing/tiny-model.ts";
import { convertToGguf, describeModel } from "./to-gguf.ts";

const FIRST = "model-00001-of-00002.safetensors";

/** The result is read back by Hugging Face's parser, which shares no code with the writer. */
async function convert(files) {
  const folder = await folderWith(files);
  const target = join(folder, "out.gguf");
  const weights = Object.keys(files).filter((name) => name.endsWith(".safetensors"));
  await convertToGguf(
    await describeModel(folder),
    weights.map((name) => join(folder, name)),
    target,
  );
  const { metadata, tensorInfos, tensorDataOffset } = await gguf(target, { allowLocalFile: true });
  const bytes = await readFile(target);
  function values(name) {
    const { shape, dtype, offset } = tensorInfos.find((tensor) => tensor.name === name);
    const view = new DataView(bytes.buffer, bytes.byteOffset + Number(tensorDataOffset + offset));
    const read = {
      F32: (i) => view.getFloat32(4 * i, true),
      F16: (i) => view.getFloat16(2 * i, true),
      BF16: (i) => Buffer.of(0, 0, view.getUint8(2 * i), view.getUint8(2 * i + 1)).readFloatLE(),
    }[GGMLQuantizationType[dtype]];
    return Array.from({ length: Number(shape.reduce((a, b) => a * b)) }, (_, i) => read(i));
  }
  return { metadata, tensorInfos, values };
}

const rows = (...order) => order.flatMap((row) => Array.from({ length: 8 }, (_, column) => 8 * row + column));

test.each(["BF16", "F16", "F32"])(
  "%s weights keep their values, and only queries and keys are reordered",
  async (dtype) => {
    const { values, tensorInfos } = await convert(tinyModel({ dtype }));
    expect(values("blk.0.attn_q.weight")).toEqual(rows(0, 2, 1, 3, 4, 6, 5, 7));
    expect(values("blk.0.attn_q.bias")).toEqual([0, 2, 1, 3, 4, 6, 5, 7]);
    expect(values("blk.0.attn_k.weight")).toEqual(rows(0, 2, 1, 3));
    expect(values("blk.0.attn_v.weight")).toEqual(rows(0, 1, 2, 3));
    expect(values("blk.0.ffn_down.weight")).toEqual(rows(0, 1, 2, 3, 4, 5));
    expect(values("output_norm.weight")).toEqual(rows(0));
    expect(tensorInfos.map(({ name, shape, dtype }) => `${name} ${shape} ${GGMLQuantizationType[dtype]}`)).toEqual([
      `token_embd.weight 8,8 ${dtype}`,
      "output_norm.weight 8 F32",
      "blk.0.attn_norm.weight 8 F32",
      `blk.0.attn_q.weight 8,8 ${dtype}`,
      "blk.0.attn_q.bias 8 F32",
      `blk.0.attn_k.weight 8,4 ${dtype}`,
      `blk.0.attn_v.weight 8,4 ${dtype}`,
      `blk.0.attn_output.weight 8,8 ${dtype}`,
      "blk.0.ffn_norm.weight 8 F32",
      `blk.0.ffn_gate.weight 8,6 ${dtype}`,
      `blk.0.ffn_up.weight 8,6 ${dtype}`,
      `blk.0.ffn_down.weight 6,8 ${dtype}`,
    ]);
  },
);

test("a head's first half is interleaved with its second, not the other way round", async () => {
  const { values } = await convert({
    ...tinyModel({ config: { head_dim: 8 } }),
    "model-00002-of-00002.safetensors": safetensors([]),
  });
  expect(values("blk.0.attn_q.weight")).toEqual(rows(0, 4, 1, 5, 2, 6, 3, 7));
});

test("the architecture and the tokenizer become metadata", async () => {
  const { metadata } = await convert(tinyModel({ config: { model_type: "smollm3" } }));
  expect(metadata).toMatchObject({
    "general.architecture": "smollm3",
    "smollm3.context_length": 2048,
    "smollm3.attention.head_count_kv": 1,
    "smollm3.attention.layer_norm_rms_epsilon": 0.5,
    "smollm3.rope.dimension_count": 4,
    "tokenizer.ggml.pre": "smollm",
    "tokenizer.ggml.tokens": ["a", "Ġ", "Ġa", "<tool_call>", "<|im_end|>", "[PAD5]", "[PAD6]", "[PAD7]"],
    "tokenizer.ggml.token_type": [1, 1, 1, 4, 3, 5, 5, 5],
    "tokenizer.ggml.merges": ["Ġ a"],
    "tokenizer.ggml.bos_token_id": 0,
    "tokenizer.ggml.eos_token_id": 4,
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.chat_template": "{{ tools }}",
  });
});

test("Llama 3 gets its RoPE divisors and its opening token", async () => {
  const config = { rope_theta: 500_000, rope_scaling: { rope_type: "llama3", factor: 32 } };
  const tokenizer = { post_processor: { processors: [{}, { single: [{ SpecialToken: { id: "a" } }, {}] }] } };
  const { values, metadata } = await convert(tinyModel({ config, tokenizer }));
  // The second wave is 4,443 tokens long, between the 2,048 that are left alone and the 8,192 that are slowed in full.
  expect(values("rope_freqs.weight")).toEqual([1, expect.closeTo(3.292, 2)]);
  expect(metadata["tokenizer.ggml.add_bos_token"]).toBe(true);
});

test.each([
  [tinyModel({ config: { model_type: "qwen3" } }), 'only llama and smollm3 are known, not "qwen3"'],
  [tinyModel({ config: { rope_scaling: { type: "yarn" } } }), 'RoPE scaling is "yarn"'],
  [tinyModel({ config: { quantization_config: { bits: 4 } } }), "already quantised"],
  [tinyModel({ config: { vocab_size: 4 } }), "more tokens than"],
  [tinyModel({ tokenizer: { pre_tokenizer: { type: "Metaspace" } } }), "not the byte-level BPE"],
  [tinyModel({ dtype: "I16" }), "dtype"],
  [{ ...tinyModel(), "config.json": "<html>" }, "config.json is not JSON"],
  [{ ...tinyModel(), [FIRST]: tinyModel()[FIRST].subarray(0, -1) }, "not a whole safetensors file"],
  [{ ...tinyModel(), [FIRST]: safetensors([["vision.weight", [2]]]) }, '"vision.weight"'],
])("what cannot be converted is refused with its cause (%#)", async (files, cause) => {
  await expect(convert(files)).rejects.toThrow(cause);
});
