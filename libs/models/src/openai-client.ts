import { isJsonObject, parseExactJson } from "@cuebus/system";
import { SDK_OPTIONS, type Send } from "./adapter.ts";
import type { Target } from "./settings.ts";
import { createFetch, streamOptions } from "./transport.ts";

export async function connectOpenAi(target: Target): Promise<Send> {
  const [{ OpenAI }, { _iterSSEMessages }] = await Promise.all([
    import("openai/client"),
    import("openai/core/streaming"),
  ]);
  const client = new OpenAI({
    ...SDK_OPTIONS,
    baseURL: target.url,
    // The SDK insists on a key, which a server of one's own may not have. The transport sends the real one.
    apiKey: "unused",
    adminAPIKey: null,
    organization: null,
    project: null,
    webhookSecret: null,
    fetch: createFetch(target),
  });
  // The SDK's own stream rounds long numbers, and keeps of an event with an error nothing else, such as its usage.
  async function* eventsOf(response: Response) {
    for await (const { event, data } of _iterSSEMessages(response, new AbortController())) {
      if (data === "[DONE]") return;
      const value = parseExactJson(data);
      yield event === "error" && !(isJsonObject(value) && value.error) ? { error: value } : value;
    }
  }
  // `create` would serialise the body again, with a callback for every value in it.
  return async (...request) => eventsOf(await client.post("/", streamOptions(...request)).asResponse());
}
