import { stat } from "node:fs/promises";
import { messageOf } from "@cuebus/system";
import { z } from "zod";
import { unusable } from "./errors.ts";

export interface ModelFacts {
  /** The longest context that the model was trained for. */
  trainedWindow: number;
  /** The chat template in this folder to use in place of the model's own, if any. */
  ourTemplate: "smollm3.jinja" | "chatml.jinja" | undefined;
}

export async function inspectGguf(path: string): Promise<ModelFacts> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) throw unusable(`There is no model file at ${path}.`);
  const { gguf } = await import("@huggingface/gguf");
  const parsed = await gguf(path, { allowLocalFile: true }).catch((error: unknown) => {
    throw unusable(`${path} cannot be read as a GGUF model: ${messageOf(error)}`);
  });
  const metadata: Record<string, unknown> = { ...parsed.metadata };
  const architecture = String(metadata["general.architecture"]);
  const window = z.coerce.number().int().positive().safeParse(metadata[`${architecture}.context_length`]);
  if (!window.success) throw unusable(`${path} is not a language model: it states no context length.`);

  const trainedWindow = window.data;
  if (architecture === "smollm3") return { trainedWindow, ourTemplate: "smollm3.jinja" };
  const template = String(metadata["tokenizer.chat_template.tool_use"] ?? metadata["tokenizer.chat_template"] ?? "");
  if (/\btools\b/.test(template)) return { trainedWindow, ourTemplate: undefined };
  if (template.includes("<|im_start|>")) return { trainedWindow, ourTemplate: "chatml.jinja" };
  throw unusable(`The chat template of ${path} has no place for functions. Choose a model made for tool calling.`);
}
