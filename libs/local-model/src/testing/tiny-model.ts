// A Llama of one layer whose every weight is a small whole number, so that a test can tell where each one went.
const CONFIG = {
  model_type: "llama",
  vocab_size: 8,
  hidden_size: 8,
  intermediate_size: 6,
  num_hidden_layers: 1,
  num_attention_heads: 2,
  num_key_value_heads: 1,
  max_position_embeddings: 2048,
  rms_norm_eps: 0.5,
  rope_theta: 10_000,
  bos_token_id: 0,
  eos_token_id: [1, 4],
};

const TOKENIZER = {
  model: { type: "BPE", vocab: { a: 0, Ġ: 1, Ġa: 2 }, merges: [["Ġ", "a"]] },
  added_tokens: [
    { id: 3, content: "<tool_call>", special: false },
    { id: 4, content: "<|im_end|>", special: true },
  ],
  pre_tokenizer: { type: "Sequence", pretokenizers: [{ type: "Digits" }, { type: "ByteLevel", use_regex: true }] },
};

const SHAPES = {
  "model.embed_tokens.weight": [8, 8],
  "model.norm.weight": [8],
  "model.layers.0.input_layernorm.weight": [8],
  "model.layers.0.self_attn.q_proj.weight": [8, 8],
  "model.layers.0.self_attn.q_proj.bias": [8],
  "model.layers.0.self_attn.k_proj.weight": [4, 8],
  "model.layers.0.self_attn.v_proj.weight": [4, 8],
  "model.layers.0.self_attn.o_proj.weight": [8, 8],
  "model.layers.0.self_attn.rotary_emb.inv_freq": [2],
  "model.layers.0.post_attention_layernorm.weight": [8],
  "model.layers.0.mlp.gate_proj.weight": [6, 8],
  "model.layers.0.mlp.up_proj.weight": [6, 8],
  "model.layers.0.mlp.down_proj.weight": [8, 6],
};

/** Each tensor holds 0, 1, 2 and so on. */
export function safetensors(shapes: [string, number[]][], dtype = "BF16"): Buffer {
  const header = { __metadata__: { format: "pt" } };
  let data = Buffer.alloc(0);
  for (const [name, shape] of shapes) {
    const floats = Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, index) => index);
    const upperHalves = Uint16Array.from(new Uint32Array(floats.buffer), (bits) => bits >>> 16);
    const values = dtype === "F32" ? floats : dtype === "F16" ? Float16Array.from(floats) : upperHalves;
    header[name] = { dtype, shape, data_offsets: [data.length, data.length + values.byteLength] };
    data = Buffer.concat([data, Buffer.from(values.buffer)]);
  }
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, data]);
}

export function tinyModel({ config = {}, tokenizer = {}, dtype = "BF16", template = "{{ tools }}" } = {}) {
  const shapes = Object.entries(SHAPES);
  return {
    "config.json": JSON.stringify({ ...CONFIG, ...config }),
    "tokenizer.json": JSON.stringify({ ...TOKENIZER, ...tokenizer }),
    "tokenizer_config.json": JSON.stringify({ eos_token: { content: "<|im_end|>" }, chat_template: template }),
    "model-00001-of-00002.safetensors": safetensors(shapes.slice(0, 5), dtype),
    "model-00002-of-00002.safetensors": safetensors(shapes.slice(5), dtype),
  };
}
