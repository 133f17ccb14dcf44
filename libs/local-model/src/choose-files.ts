import { basename } from "node:path";
import { DESCRIPTION_FILES } from "./convert/to-gguf.ts";
import { unconvertible, unusable } from "./errors.ts";
import type { HubFile } from "./hub.ts";
import type { Repository } from "./model-source.ts";

const SHARD = /-\d{5}-of-\d{5}(?=\.gguf$)/;
// On a build without AVX, such as conda-forge's, llama.cpp writes four times as fast with Q8_0 as with four bits.
const PREFERRED_GGUF = ["Q8_0", "Q4_K_M", "Q4_0", "Q5_K_M"];
const QUANTISATIONS = ["Q4_0", "Q4_K_M", "Q5_K_M", "Q6_K", "Q8_0"];
const DEFAULT_QUANTISATION = "Q8_0";

export type Choice =
  | { format: "gguf"; weights: HubFile[] }
  | { format: "safetensors"; weights: HubFile[]; description: HubFile[]; quantisation: string };

export function chooseFiles(repository: Repository, files: HubFile[]): Choice {
  // An mmproj file is a vision encoder and an imatrix file is calibration data. Neither is a model.
  const ggufs = files.filter(({ path }) => path.endsWith(".gguf") && !/mmproj|imatrix\.gguf$/i.test(path));
  if (ggufs.length > 0) return { format: "gguf", weights: chooseGguf(repository, ggufs) };

  const weights = files.filter(({ path }) => /^model(-\d+-of-\d+)?\.safetensors$/.test(path));
  if (weights.length === 0) throw unusable(`${repository.name} has neither GGUF files nor a model in safetensors.`);
  const description = files.filter(({ path }) => DESCRIPTION_FILES.includes(path));
  for (const required of ["config.json", "tokenizer.json"]) {
    if (!description.some(({ path }) => path === required))
      throw unconvertible(`${repository.name} has no ${required}`);
  }
  const quantisation = repository.variant?.toUpperCase() ?? DEFAULT_QUANTISATION;
  if (!QUANTISATIONS.includes(quantisation)) {
    throw unusable(
      `${repository.name} has no GGUF files. It can be converted to ${QUANTISATIONS.join(", ")}, not to ${repository.variant}.`,
    );
  }
  return { format: "safetensors", weights, description, quantisation };
}

/** One model's files: a single one, or its shards in order. */
function chooseGguf({ name, variant }: Repository, ggufs: HubFile[]): HubFile[] {
  const sorted = ggufs.toSorted((a, b) => a.path.localeCompare(b.path));
  const models = [...Map.groupBy(sorted, ({ path }) => path.replace(SHARD, ""))];
  const matching = (wanted: string) => {
    const exact = models.filter(([path]) => path === wanted);
    if (exact.length > 0) return exact;
    const file = wanted.replace(SHARD, "").toLowerCase();
    return models.filter(([path]) => {
      const lower = path.toLowerCase();
      return (
        lower === file || basename(lower) === file || [..."-._"].some((mark) => lower.endsWith(`${mark}${file}.gguf`))
      );
    });
  };
  const found = variant ? matching(variant) : (PREFERRED_GGUF.map(matching).find(({ length }) => length > 0) ?? models);
  if (found.length === 1 && found[0]) return found[0][1];
  const problem = found.length === 0 ? `has no GGUF file for ${variant}` : "has several GGUF files that fit";
  const names = (found.length === 0 ? models : found).map(([path]) => path);
  throw unusable(`${name} ${problem}. Name one as ${name}:FILE. There are: ${names.join(", ")}.`);
}
