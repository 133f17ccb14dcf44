import type { ModelSpec, Prompt, Reply } from "@cuebus/protocol";
import type { CompleteOptions } from "./exchange.ts";
import { mendFor } from "./mend.ts";
import { ModelError } from "./model-error.ts";
import type { Models } from "./models.ts";

/** For a call that belongs to no agent, and so has no history in which to journal a mend. */
export async function completeMending(
  models: Pick<Models, "complete">,
  model: ModelSpec,
  prompt: Prompt,
  options: CompleteOptions,
): Promise<Reply> {
  try {
    return await models.complete(model, prompt, options);
  } catch (error) {
    const mend = error instanceof ModelError ? mendFor(error, model, prompt) : undefined;
    if (!mend || mend.dropsImages) throw error;
    const messages = prompt.messages.map((message) =>
      message.role === "assistant" && mend.dropsReasoning ? { ...message, reasoningRefused: true } : message,
    );
    return completeMending(models, mend.model ?? model, { ...prompt, messages }, options);
  }
}
