import { expect, test } from "vitest";
import { chooseFiles } from "./choose-files.ts";
import { parseModelSource } from "./model-source.ts";

const GGUFS = ["m-IQ4_0.gguf", "m-Q4_0.gguf", "m.q8_0.gguf", "mmproj-Q8_0.gguf", "old/m-Q2_K.gguf", "m-Q2_K.gguf"];
const SAFETENSORS = ["config.json", "tokenizer.json", "model.safetensors", "original/model.safetensors"];

function choose(model, paths) {
  return chooseFiles(
    parseModelSource(model),
    paths.map((path) => ({ path })),
  ).weights.map(({ path }) => path);
}

test.each([
  ["a/b", [...GGUFS, ...SAFETENSORS], "m.q8_0.gguf"],
  ["https://huggingface.co/a/b/", ["only.gguf"], "only.gguf"],
  ["a/b:q4_0", GGUFS, "m-Q4_0.gguf"],
  ["a/b:old/m-Q2_K.gguf", GGUFS, "old/m-Q2_K.gguf"],
  ["a/b:m-Q2_K.gguf", GGUFS, "m-Q2_K.gguf"],
  ["a/b:q4_k_m", SAFETENSORS, "model.safetensors"],
])("%s picks its file", (model, paths, chosen) => {
  expect(choose(model, paths)).toEqual([chosen]);
});

test.each([
  ["a/b:Q6_K", GGUFS, /no GGUF file for Q6_K.*m-Q4_0\.gguf/],
  ["a/b:Q2_K", GGUFS, /several.*There are: m-Q2_K\.gguf, old\/m-Q2_K\.gguf\./],
  ["a/b:Q9", SAFETENSORS, /not to Q9/],
  ["a/b", ["model.safetensors", "config.json"], /no tokenizer\.json/],
  ["a/b", ["pytorch_model.bin"], /neither GGUF files nor/],
  ["gpt-5", [], /"gpt-5" does not name a local model/],
  ["../b", [], /does not name a local model/],
])("%s is refused with the reason (%#)", (model, paths, reason) => {
  expect(() => choose(model, paths)).toThrow(reason);
});
