import { stat } from "node:fs/promises";
import { messageOf } from "@cuebus/system";
import { z } from "zod";
import { unusable } from "./errors.ts";

export interface ModelFacts {
  /** The longest context that the model was trained for. */
  trainedWindow: number;
  /** Whether to use smollm3.jinja in place of the template in the file. */
  needsOurTemplate: boolean;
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

  const template = String(metadata["tokenizer.chat_template.tool_use"] ?? metadata["tokenizer.chat_template"] ?? "");
  const showsFunctions = /\btools\b/.test(template);
  // Ours is ChatML, so it can stand in for another ChatML template that would hide the functions from the model.
  const needsOurTemplate = architecture === "smollm3" || (!showsFunctions && template.includes("<|im_start|>"));
  if (!showsFunctions && !needsOurTemplate) {
    throw unusable(`The chat template of ${path} has no place for functions. Choose a model made for tool calling.`);
  }
  return { trainedWindow: window.data, needsOurTemplate };
}
