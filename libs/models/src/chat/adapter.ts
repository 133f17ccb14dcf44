import type { Adapter } from "../adapter.ts";
import { rulesOf } from "../dialects/rules.ts";
import { connectOpenAi } from "../openai-client.ts";
import { hasObjectRoot } from "../response-schema.ts";
import { chatReader } from "./reader.ts";
import { chatRequest } from "./request.ts";

export const chatAdapter: Adapter = {
  connect: connectOpenAi,
  schemaSupport(model, { responseSchema }) {
    const { schemaAs } = rulesOf(model);
    if (schemaAs === "format") return hasObjectRoot(responseSchema) ? "full" : "none";
    // Other servers turn the schema into a grammar, which the model never reads, or ignore it.
    return schemaAs === "text" ? "none" : "unseen";
  },
  request: chatRequest,
  reader: chatReader,
};
