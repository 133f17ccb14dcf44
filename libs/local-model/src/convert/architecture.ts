import { z } from "zod";
import { unconvertible } from "../errors.ts";
import type { Metadata } from "./gguf-header.ts";
import { parseJson } from "./parse-json.ts";

const count = z.int().positive();
const tokenIds = z.union([z.int(), z.array(z.int())]).nullish();

const Rope = z.object({
  rope_type: z.string().optional(),
  type: z.string().optional(),
  rope_theta: z.number().optional(),
  factor: z.number().default(8),
  low_freq_factor: z.number().default(1),
  high_freq_factor: z.number().default(4),
  original_max_position_embeddings: count.default(8192),
});

const Config = z.object({
  model_type: z.enum(["llama", "smollm3"], {
    error: ({ input }) => `only llama and smollm3 are known, not ${JSON.stringify(input)}`,
  }),
  hidden_act: z.literal("silu").optional(),
  quantization_config: z.null("its weights are already quantised for another runtime").optional(),
  // llama.cpp's smollm3 has this number built in.
  no_rope_layer_interval: z.literal(4).optional(),
  vocab_size: count.max(10_000_000),
  hidden_size: count,
  intermediate_size: count,
  num_hidden_layers: count,
  num_attention_heads: count,
  num_key_value_heads: count.nullish(),
  head_dim: count.nullish(),
  max_position_embeddings: count,
  rms_norm_eps: z.number(),
  rope_theta: z.number().default(10_000),
  rope_scaling: Rope.nullish(),
  rope_parameters: Rope.nullish(),
  bos_token_id: tokenIds,
  eos_token_id: tokenIds,
});
export type Config = z.infer<typeof Config>;

const MODEL_TENSORS = new Map([
  ["model.embed_tokens", "token_embd"],
  ["model.norm", "output_norm"],
  ["lm_head", "output"],
]);
const LAYER_TENSORS = new Map([
  ["input_layernorm", "attn_norm"],
  ["self_attn.q_proj", "attn_q"],
  ["self_attn.k_proj", "attn_k"],
  ["self_attn.v_proj", "attn_v"],
  ["self_attn.o_proj", "attn_output"],
  ["post_attention_layernorm", "ffn_norm"],
  ["mlp.gate_proj", "ffn_gate"],
  ["mlp.up_proj", "ffn_up"],
  ["mlp.down_proj", "ffn_down"],
]);

export function parseConfig(text: string): Config {
  const config = parseJson("config.json", text, Config);
  const { kind } = ropeOf(config);
  if (kind !== "default" && kind !== "llama3") throw unconvertible(`its RoPE scaling is ${JSON.stringify(kind)}`);
  return config;
}

export function headSizeOf(config: Config): number {
  return config.head_dim ?? config.hidden_size / config.num_attention_heads;
}

function ropeOf(config: Config) {
  const rope = config.rope_parameters ?? config.rope_scaling ?? Rope.parse({});
  return { ...rope, kind: rope.rope_type ?? rope.type ?? "default", base: rope.rope_theta ?? config.rope_theta };
}

export function architectureMetadata(config: Config): Metadata {
  const own = {
    vocab_size: { u32: config.vocab_size },
    context_length: { u32: config.max_position_embeddings },
    block_count: { u32: config.num_hidden_layers },
    embedding_length: { u32: config.hidden_size },
    feed_forward_length: { u32: config.intermediate_size },
    "attention.head_count": { u32: config.num_attention_heads },
    "attention.head_count_kv": { u32: config.num_key_value_heads ?? config.num_attention_heads },
    "attention.key_length": { u32: headSizeOf(config) },
    "attention.value_length": { u32: headSizeOf(config) },
    "attention.layer_norm_rms_epsilon": { f32: config.rms_norm_eps },
    "rope.dimension_count": { u32: headSizeOf(config) },
    "rope.freq_base": { f32: ropeOf(config).base },
  };
  return {
    "general.architecture": config.model_type,
    ...Object.fromEntries(Object.entries(own).map(([key, value]) => [`${config.model_type}.${key}`, value])),
  };
}

/** The name by which llama.cpp knows a tensor, or nothing for a table that it computes itself. */
export function ggufNameOf(name: string): string | undefined {
  if (name.endsWith(".rotary_emb.inv_freq")) return undefined;
  const [, layer, part = "", suffix] = /^(?:model\.layers\.(\d+)\.)?(.+)\.(weight|bias)$/.exec(name) ?? [];
  const known = (layer ? LAYER_TENSORS : MODEL_TENSORS).get(part);
  if (!known) throw unconvertible(`it has a tensor that Llama models do not have, ${JSON.stringify(name)}`);
  return layer ? `blk.${layer}.${known}.${suffix}` : `${known}.${suffix}`;
}

/** Llama 3 slows its long RoPE waves down. llama.cpp reads the divisor of each frequency from a tensor. */
export function ropeDivisors(config: Config): Float32Array | undefined {
  const rope = ropeOf(config);
  if (rope.kind !== "llama3") return undefined;
  const pairs = headSizeOf(config) / 2;
  return Float32Array.from({ length: pairs }, (_, pair) => {
    const turns = rope.original_max_position_embeddings / (2 * Math.PI * rope.base ** (pair / pairs));
    if (turns >= rope.high_freq_factor) return 1;
    if (turns <= rope.low_freq_factor) return rope.factor;
    const kept = (turns - rope.low_freq_factor) / (rope.high_freq_factor - rope.low_freq_factor);
    return 1 / (kept + (1 - kept) / rope.factor);
  });
}
