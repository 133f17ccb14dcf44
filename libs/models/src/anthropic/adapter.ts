import { parseExactJson } from "@cuebus/system";
import { type Adapter, SDK_OPTIONS } from "../adapter.ts";
import { rulesOf } from "../dialects/rules.ts";
import { parseJson } from "../json.ts";
import { ANTHROPIC_STRICT, qualifiesAsStrict } from "../response-schema.ts";
import { createFetch, streamOptions } from "../transport.ts";
import { anthropicReader } from "./reader.ts";
import { anthropicRequest } from "./request.ts";

export const anthropicAdapter: Adapter = {
  async connect(target) {
    const [{ Anthropic, APIError }, { Stream }] = await Promise.all([
      import("@anthropic-ai/sdk"),
      import("@anthropic-ai/sdk/core/streaming"),
    ]);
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
    // The SDK's own stream would round the numbers of a call whose input comes whole, as some gateways send it.
    async function* eventsOf(response: Response) {
      for await (const { event, data } of Stream.rawEvents(response)) {
        if (event === "error") throw new APIError(undefined, parseJson(data) ?? data, undefined, response.headers);
        if (event && event !== "ping" && data) yield parseExactJson(data);
      }
    }
    return async (...request) => eventsOf(await client.post("/v1/messages", streamOptions(...request)).asResponse());
  },
  // Anthropic enforces a schema strictly or not at all.
  schemaSupport: (model, { responseSchema }) =>
    responseSchema && rulesOf(model).schemaAs !== "text" && qualifiesAsStrict(responseSchema, ANTHROPIC_STRICT)
      ? "full"
      : "none",
  request: anthropicRequest,
  reader: anthropicReader,
};
