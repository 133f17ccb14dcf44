import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { messageOf } from "@cuebus/system";
import { cacheFolder, ensureTool } from "@cuebus/tools";
import { unusable, withProviderAdvice } from "./errors.ts";
import { hubOf } from "./hub.ts";
import { inspectGguf } from "./inspect-gguf.ts";
import { DEFAULT_LOCAL_MODEL, parseModelSource } from "./model-source.ts";
import { gigabytes, type Watch } from "./progress.ts";
import { type LocalModel, startServer } from "./server.ts";
import { ensureModel, findModel, modelFolder, scratchFolder } from "./store.ts";

export { DEFAULT_LOCAL_MODEL, type LocalModel };

const DEFAULT_WINDOW = 16_384;

export interface LocalModelOptions extends Watch {
  /** The path of a .gguf file, or a Hugging Face repository as `owner/name`, with `:QUANTISATION` or `:FILE` if wanted. */
  model?: string | undefined;
  contextWindow?: number | undefined;
}

/** Fetches what is missing and serves the model over Chat Completions. Rejects with a CuebusError, or the signal's reason. */
export async function startLocalModel(options: LocalModelOptions): Promise<LocalModel> {
  const { contextWindow, onProgress, signal } = options;
  const name = options.model?.trim() || DEFAULT_LOCAL_MODEL;
  try {
    signal?.throwIfAborted();
    const source = parseModelSource(name);
    // A wrong path is refused before llama.cpp is installed for it.
    const ownFile = source.kind === "file" ? await inspectGguf(source.path) : undefined;
    const { path: program } = await ensureTool("llama-server", { onProgress });
    const quantiser = join(dirname(program), "llama-quantize");
    const file =
      source.kind === "file"
        ? source.path
        : await ensureModel(source, { folder: modelsFolder(), hub: hubOf(process.env), quantiser, onProgress, signal });

    const model = source.kind === "file" ? basename(file) : name;
    onProgress({ label: `Loading ${model}` });
    const { trainedWindow, ourTemplate } = ownFile ?? (await inspectGguf(file));
    const window = contextWindow ?? Math.min(DEFAULT_WINDOW, trainedWindow);
    if (!Number.isInteger(window) || window < 1 || window > trainedWindow) {
      throw unusable(`CUEBUS_CONTEXT_WINDOW is ${window}, but ${model} takes from 1 to ${trainedWindow} tokens.`);
    }
    return await startServer({ program, file, model, window, ourTemplate, signal });
  } catch (error) {
    signal?.throwIfAborted();
    throw withProviderAdvice(error);
  }
}

/** Whether the model could be loaded without a download. Uses no network and changes nothing. */
export async function localModelStatus(name?: string): Promise<{ model: string; ready: boolean; detail: string }> {
  const model = name?.trim() || DEFAULT_LOCAL_MODEL;
  try {
    const source = parseModelSource(model);
    const file = source.kind === "file" ? source.path : await findModel(modelsFolder(), source);
    if (file) {
      await inspectGguf(file);
      return { model, ready: true, detail: `${file} (${gigabytes((await stat(file)).size)})` };
    }
    const begun = source.kind === "repository" && existsSync(scratchFolder(modelFolder(modelsFolder(), source)));
    const detail = begun ? "Partly fetched. The next run resumes." : `The first run downloads it to ${modelsFolder()}.`;
    return { model, ready: false, detail };
  } catch (error) {
    return { model, ready: false, detail: messageOf(error) };
  }
}

function modelsFolder(): string {
  return join(cacheFolder(), "models");
}
