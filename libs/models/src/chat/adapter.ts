import type { Adapter } from "../adapter.ts";
import { connectOpenAi } from "../openai-client.ts";
import { hasObjectRoot } from "../response-schema.ts";
import { chatReader } from "./reader.ts";
import { chatRequest } from "./request.ts";

export const chatAdapter: Adapter = {
  connect: (endpoint) => connectOpenAi(endpoint, "/chat/completions"),
  schemaSupport({ dialect }, { responseSchema }) {
    if (dialect === "openai") return hasObjectRoot(responseSchema) ? "full" : "none";
    // Other servers turn the schema into a grammar, which the model never reads, or ignore it.
    return dialect === "deepseek" ? "none" : "unseen";
  },
  request: chatRequest,
  reader: chatReader,
};
