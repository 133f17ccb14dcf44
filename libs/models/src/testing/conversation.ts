import type { ModelSpec, Prompt, PromptMessage } from "@cuebus/protocol";
import { onTestFinished } from "vitest";
import type { Delta } from "../adapter.ts";
import { completeMending } from "../complete-mending.ts";
import { createModels } from "../models.ts";
import type { ModelSettings } from "../settings.ts";
import { type ModelServerOptions, startModelServer } from "./model-server.ts";
import type { Responder, Step } from "./script.ts";

const shell = { name: "shell", description: "Runs a command.", parameters: { type: "object", properties: {} } };

export const promptOf = (messages: PromptMessage[], rest: Partial<Prompt> = {}): Prompt => ({
  functions: [shell],
  messages,
  cacheKey: "tenant",
  ...rest,
});

/** A server, an adapter aimed at it, and a history that grows as an agent's does. It ends with the test. */
export async function converse(options: ModelServerOptions & { spec?: Partial<ModelSpec>; settings?: ModelSettings }) {
  const server = await startModelServer(options);
  onTestFinished(server.close);
  const models = createModels({ ...server.settings, ...options.settings });
  const model = { ...(await models.describe()), ...options.spec };
  const deltas: Delta[] = [];
  const messages: PromptMessage[] = [
    { role: "system", text: "Be brief." },
    { role: "user", text: "Count the lines." },
  ];
  const complete = (rest: Partial<Prompt> = {}, signal = new AbortController().signal) =>
    models.complete(model, promptOf(messages, rest), { signal, onDelta: (delta) => deltas.push(delta) });
  return {
    server,
    model,
    messages,
    deltas,
    complete,
    completeMending: (rest: Partial<Prompt> = {}) =>
      completeMending(models, model, promptOf(messages, rest), { signal: new AbortController().signal }),
    lastBody: () => server.requests.at(-1)?.body,
    /** The model says `step`; its calls get `result`, and a reply without calls gets a user message. */
    async step(step: Step | Responder, result = "ok") {
      server.enqueue(step);
      const reply = await complete();
      const { text, calls, native } = JSON.parse(JSON.stringify(reply));
      messages.push({ role: "assistant", text, calls, native });
      for (const { providerId } of calls) messages.push({ role: "tool", providerId, text: result, isError: !result });
      if (calls.length === 0) messages.push({ role: "user", text: "Go on." });
      return reply;
    },
    failure(step: Step) {
      server.enqueue(step);
      return complete().catch((error) => error);
    },
  };
}
