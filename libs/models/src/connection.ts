import { fullNameOf, type ModelSpec, type Provider } from "@cuebus/protocol";
import { messageOf } from "@cuebus/system";
import { LRUCache } from "lru-cache";
import type { Adapter } from "./adapter.ts";
import { targetOf } from "./endpoint.ts";
import type { Connection } from "./exchange.ts";
import { ModelError } from "./model-error.ts";
import { mayGoTo } from "./owner.ts";
import { type Server, serverOf } from "./servers.ts";
import type { ModelSettings, Target } from "./settings.ts";

// Loaded on first use, like their SDKs: most commands call no model, and few services call two providers.
const loadChat = async () => (await import("./chat/adapter.ts")).chatAdapter;
export const ADAPTERS: Record<Provider, () => Promise<Adapter>> = {
  openai: async () => (await import("./responses/adapter.ts")).responsesAdapter,
  anthropic: async () => (await import("./anthropic/adapter.ts")).anthropicAdapter,
  chat: loadChat,
  local: loadChat,
};
const MINUTE = 60_000;

/** Gives the connection to a task's model, if today's settings still have it where its history may go. */
export function createConnections(settings: ModelSettings): (model: ModelSpec) => Promise<Connection> {
  // Some addresses hold the model's name, of which a task may give any.
  const connections = new LRUCache<string, Promise<Connection>>({ max: 256 });
  return async (model) => {
    let server: Server;
    let target: Target;
    try {
      server = serverOf(settings, model);
      target = targetOf(server, model.provider, model.name);
    } catch (error) {
      // The task was started under other settings. Like a refused key, that waits for a person.
      throw new ModelError("auth", messageOf(error));
    }
    if (!(await mayGoTo(model, server.url))) {
      const advice = `Set ${server.urlSetting} again, or name a model in a follow-up to send the history there.`;
      throw new ModelError("auth", `This task's model, ${fullNameOf(model)}, is not at ${target.host}. ${advice}`);
    }
    const key = `${server.urlSetting} ${target.url}`;
    const pending = connections.get(key) ?? connect(model.provider, target, settings);
    connections.set(key, pending);
    return pending;
  };
}

async function connect(provider: Provider, endpoint: Target, settings: ModelSettings): Promise<Connection> {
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
