import { z } from "zod";
import { unconvertible } from "../errors.ts";
import type { Config } from "./architecture.ts";
import type { Metadata } from "./gguf-header.ts";
import { parseJson } from "./parse-json.ts";

const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4, unused: 5 };

/** llama.cpp has its ways of splitting text built in, and picks one by name. The keys come from `describeSplitting`. */
const SPLITTINGS = new Map([
  [
    String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+, bytes`,
    "llama-bpe",
  ],
  ["Digits, words and bytes", "smollm"],
  ["words and bytes", "gpt-2"],
]);

const Step = z.object({
  type: z.string(),
  pattern: z.object({ Regex: z.string().optional() }).optional(),
  use_regex: z.boolean().default(true),
});
const Processor = z.object({
  single: z.array(z.object({ SpecialToken: z.object({ id: z.string() }).optional() })).optional(),
});
const Tokenizer = z.object({
  model: z.object({
    type: z.literal("BPE"),
    vocab: z.record(z.string(), z.int().nonnegative()),
    merges: z.array(z.union([z.string(), z.tuple([z.string(), z.string()])])),
  }),
  added_tokens: z.array(z.object({ id: z.int().nonnegative(), content: z.string(), special: z.boolean() })).default([]),
  pre_tokenizer: Step.extend({ pretokenizers: z.array(Step).optional() }).nullish(),
  post_processor: Processor.extend({ processors: z.array(Processor).optional() }).nullish(),
});

const Token = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]).nullish();
const Settings = z.object({
  bos_token: Token,
  eos_token: Token,
  chat_template: z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))]).nullish(),
});

export interface TokenizerFiles {
  tokenizer: string;
  settings: string | undefined;
  chatTemplate: string | undefined;
}

export function tokenizerMetadata(files: TokenizerFiles, config: Config): Metadata {
  const tokenizer = parseJson("tokenizer.json", files.tokenizer, Tokenizer);
  const settings = parseJson("tokenizer_config.json", files.settings ?? "{}", Settings);
  const splitting = SPLITTINGS.get(describeSplitting(tokenizer.pre_tokenizer));
  if (!splitting) throw unconvertible("its tokenizer is not the byte-level BPE of Llama 3, SmolLM or GPT-2");

  // The embedding matrix may have more rows than the tokenizer has tokens, and each row needs a name.
  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => TOKEN_TYPE.unused);
  const define = (id: number, text: string, type: number) => {
    if (id >= tokens.length) throw unconvertible("its tokenizer has more tokens than its vocab_size");
    tokens[id] = text;
    types[id] = type;
  };
  for (const [text, id] of Object.entries(tokenizer.model.vocab)) define(id, text, TOKEN_TYPE.normal);
  for (const { id, content, special } of tokenizer.added_tokens) {
    define(id, content, special || /^<\|.*\|>$/.test(content) ? TOKEN_TYPE.control : TOKEN_TYPE.userDefined);
  }

  const idOf = (text: string | null | undefined, fallback: Config["eos_token_id"]) => {
    const id = text && tokens.includes(text) ? tokens.indexOf(text) : [fallback].flat()[0];
    return typeof id === "number" ? { u32: id } : undefined;
  };
  const processors = tokenizer.post_processor?.processors ?? [tokenizer.post_processor];
  const merges = tokenizer.model.merges.map((merge) => (typeof merge === "string" ? merge : merge.join(" ")));
  return {
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": splitting,
    "tokenizer.ggml.tokens": { strings: tokens },
    "tokenizer.ggml.token_type": { i32s: types },
    "tokenizer.ggml.merges": { strings: merges },
    "tokenizer.ggml.bos_token_id": idOf(settings.bos_token, config.bos_token_id),
    "tokenizer.ggml.eos_token_id": idOf(settings.eos_token, config.eos_token_id),
    "tokenizer.ggml.add_bos_token": processors.some((processor) => processor?.single?.[0]?.SpecialToken),
    "tokenizer.chat_template": files.chatTemplate ?? chooseTemplate(settings.chat_template),
  };
}

function describeSplitting(splitter: z.infer<typeof Tokenizer>["pre_tokenizer"]): string {
  const steps = splitter ? (splitter.pretokenizers ?? [splitter]) : [];
  return steps
    .map((step) => {
      if (step.type === "ByteLevel") return step.use_regex ? "words and bytes" : "bytes";
      return step.pattern?.Regex ?? step.type;
    })
    .join(", ");
}

function chooseTemplate(templates: z.infer<typeof Settings>["chat_template"]): string | undefined {
  if (!Array.isArray(templates)) return templates ?? undefined;
  return (templates.find(({ name }) => name === "tool_use") ?? templates[0])?.template;
}
