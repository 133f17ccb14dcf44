import { homedir } from "node:os";
import { resolve } from "node:path";
import { unusable } from "./errors.ts";

export const DEFAULT_LOCAL_MODEL = "HuggingFaceTB/SmolLM3-3B";
const DEFAULT_REVISION = "fcdab600285a1a9288ed2b08a38e2499bb9cca79";

const REPOSITORY = /^(?:https:\/\/huggingface\.co\/|hf\.co\/)?(\w[\w.-]*\/\w[\w.-]*)(?::(\w[\w./-]*)|\/)?$/;

export interface Repository {
  kind: "repository";
  name: string;
  revision: string;
  /** A GGUF file's path in the repository, or a quantisation such as Q8_0. */
  variant: string | undefined;
}
export type ModelSource = Repository | { kind: "file"; path: string };

export function parseModelSource(model: string): ModelSource {
  const [, name, variant] = REPOSITORY.exec(model) ?? [];
  if (/\.gguf$/i.test(model) && !variant) return { kind: "file", path: resolve(model.replace(/^~(?=\/)/, homedir())) };
  if (!name) {
    throw unusable(
      `${JSON.stringify(model)} does not name a local model. ` +
        "CUEBUS_MODEL takes the path of a .gguf file, or a Hugging Face repository as owner/name, " +
        "owner/name:Q8_0 or owner/name:file.gguf.",
    );
  }
  return { kind: "repository", name, variant, revision: name === DEFAULT_LOCAL_MODEL ? DEFAULT_REVISION : "main" };
}
