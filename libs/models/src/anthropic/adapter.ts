import { type Adapter, SDK_OPTIONS } from "../adapter.ts";
import { ANTHROPIC_STRICT, qualifiesAsStrict } from "../response-schema.ts";
import { createFetch, streamOptions } from "../transport.ts";
import { anthropicReader } from "./reader.ts";
import { anthropicRequest } from "./request.ts";

export const anthropicAdapter: Adapter = {
  async connect(endpoint) {
    const { Anthropic } = await import("@anthropic-ai/sdk");
    const key = endpoint.apiKey && { "x-api-key": endpoint.apiKey };
    const client = new Anthropic({
      ...SDK_OPTIONS,
      baseURL: endpoint.baseUrl,
      // Given no key, the SDK would look for one in the environment and on disk. The transport sends the real one.
      apiKey: "unused",
      webhookKey: null,
      openTelemetry: false,
      streamIdleTimeout: null,
      fetch: createFetch(endpoint, { "anthropic-version": "2023-06-01", ...key }),
    });
    return (...request) => client.post<AsyncIterable<unknown>>("/v1/messages", streamOptions(...request));
  },
  // Anthropic enforces a schema strictly or not at all.
  schemaSupport: (_model, { responseSchema }) =>
    responseSchema && qualifiesAsStrict(responseSchema, ANTHROPIC_STRICT) ? "full" : "none",
  request: anthropicRequest,
  reader: anthropicReader,
};
