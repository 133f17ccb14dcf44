import { SDK_OPTIONS, type Send } from "./adapter.ts";
import type { Endpoint } from "./settings.ts";
import { createFetch, streamOptions } from "./transport.ts";

export async function connectOpenAi(endpoint: Endpoint, path: string): Promise<Send> {
  const { OpenAI } = await import("openai/client");
  const client = new OpenAI({
    ...SDK_OPTIONS,
    baseURL: endpoint.baseUrl,
    // The SDK insists on a key, which a server of one's own may not have. The transport sends the real one.
    apiKey: "unused",
    adminAPIKey: null,
    organization: null,
    project: null,
    webhookSecret: null,
    fetch: createFetch(endpoint, endpoint.apiKey ? { authorization: `Bearer ${endpoint.apiKey}` } : {}),
  });
  // `create` would serialise the body again, with a callback for every value in it.
  return (...request) => client.post<AsyncIterable<unknown>>(path, streamOptions(...request));
}
