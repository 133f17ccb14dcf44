import { type Adapter, SDK_OPTIONS } from "../adapter.ts";
import { rulesOf } from "../dialects/rules.ts";
import { ANTHROPIC_STRICT, qualifiesAsStrict } from "../response-schema.ts";
import { createFetch, streamOptions } from "../transport.ts";
import { anthropicReader } from "./reader.ts";
import { anthropicRequest } from "./request.ts";

export const anthropicAdapter: Adapter = {
  async connect(target) {
    const { Anthropic } = await import("@anthropic-ai/sdk");
    const client = new Anthropic({
      ...SDK_OPTIONS,
      baseURL: target.url,
      // Given no key, the SDK would look for one in the environment and on disk. The transport sends the real one.
      apiKey: "unused",
      webhookKey: null,
      openTelemetry: false,
      streamIdleTimeout: null,
      fetch: createFetch(target),
    });
    return (...request) => client.post<AsyncIterable<unknown>>("/v1/messages", streamOptions(...request));
  },
  // Anthropic enforces a schema strictly or not at all.
  schemaSupport: (model, { responseSchema }) =>
    responseSchema && rulesOf(model).schemaAs !== "text" && qualifiesAsStrict(responseSchema, ANTHROPIC_STRICT)
      ? "full"
      : "none",
  request: anthropicRequest,
  reader: anthropicReader,
};
