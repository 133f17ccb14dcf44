import type { ModelSpec, Prompt, Provider, Reply } from "@cuebus/protocol";
import { messageOf } from "@cuebus/system";
import type { Adapter } from "./adapter.ts";
import { costOf } from "./cost.ts";
import { describeModel, mayGoTo } from "./describe.ts";
import { type CompleteOptions, type Connection, exchange } from "./exchange.ts";
import { NO_REPLY } from "./history.ts";
import { RESPONSE_FORMAT } from "./mend.ts";
import { ModelError } from "./model-error.ts";
import { unfenced, withSchemaAsText } from "./response-schema.ts";
import { type Endpoint, endpointOf, type ModelSettings } from "./settings.ts";

export interface Models {
  /** The names that the settings give. */
  configured?: Pick<ModelSettings, "model" | "fallbackModels">;
  /** The configured model, or the one named, as a task freezes it. Throws a `CuebusError` for a wrong setting. */
  describe(name?: string): Promise<ModelSpec>;
  /** One request, streamed, with no waiting. Throws a `ModelError`, or the signal's reason. */
  complete(model: ModelSpec, prompt: Prompt, options: CompleteOptions): Promise<Reply>;
}

// Loaded on first use, like their SDKs: most commands call no model, and few services call two providers.
const loadChat = async () => (await import("./chat/adapter.ts")).chatAdapter;
const ADAPTERS: Record<Provider, () => Promise<Adapter>> = {
  openai: async () => (await import("./responses/adapter.ts")).responsesAdapter,
  anthropic: async () => (await import("./anthropic/adapter.ts")).anthropicAdapter,
  chat: loadChat,
  local: loadChat,
};
const MINUTE = 60_000;

export function createModels(settings: ModelSettings): Models {
  const connections = new Map<Provider, Promise<Connection>>();
  return {
    configured: { model: settings.model, fallbackModels: settings.fallbackModels },
    async describe(name) {
      const model = await describeModel(settings, name);
      // A call will follow, and it reports any failure to load.
      ADAPTERS[model.provider]().catch(() => {});
      return model;
    },
    async complete(model, prompt, options) {
      const pending = connections.get(model.provider) ?? connect(model.provider, settings);
      connections.set(model.provider, pending);
      const connection = await pending;
      const { host } = connection.endpoint;
      if (!mayGoTo(model, host)) {
        const setting = model.provider === "anthropic" ? "ANTHROPIC_BASE_URL" : "OPENAI_BASE_URL";
        throw new ModelError("auth", `This task's model, ${model.name}, is not at ${host}. Set ${setting} again.`);
      }
      const reply = await (prompt.responseSchema ? askForJson : exchange)(connection, model, prompt, options);
      const costUsd = reply.usage.costUsd ?? costOf(reply.usage, model.prices);
      return {
        ...reply,
        // Small models copy our stand-in for an empty reply, which must not pass for an answer.
        text: reply.text.trim() === NO_REPLY && reply.calls.length === 0 ? "" : reply.text.toWellFormed(),
        usage: { ...reply.usage, ...(costUsd !== undefined && { costUsd }) },
        response: { ...reply.response, host },
      };
    },
  };
}

async function connect(provider: Provider, settings: ModelSettings): Promise<Connection> {
  let endpoint: Endpoint;
  try {
    endpoint = endpointOf(provider, settings);
  } catch (error) {
    // The task was started under other settings. Like a refused key, that waits for a person.
    throw new ModelError("auth", messageOf(error));
  }
  const adapter = await ADAPTERS[provider]();
  return {
    adapter,
    endpoint,
    send: await adapter.connect(endpoint),
    // A model on a CPU reads a long prompt for many minutes before its first byte.
    firstOutputTimeoutMs:
      settings.firstOutputTimeoutMs ?? (provider === "chat" || provider === "local" ? 30 : 15) * MINUTE,
    stallTimeoutMs: settings.stallTimeoutMs ?? 5 * MINUTE,
  };
}

async function askForJson(connection: Connection, model: ModelSpec, prompt: Prompt, options: CompleteOptions) {
  const isRefused = model.rules?.omit?.includes(RESPONSE_FORMAT);
  const support = isRefused ? "none" : connection.adapter.schemaSupport(model, prompt);
  const explained = support === "full" ? prompt : withSchemaAsText(prompt);
  const sent = support === "none" ? { ...explained, responseSchema: undefined } : explained;
  const reply = await exchange(connection, model, sent, options);
  return { ...reply, text: unfenced(reply.text) };
}
