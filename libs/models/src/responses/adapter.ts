import type { Adapter } from "../adapter.ts";
import { connectOpenAi } from "../openai-client.ts";
import { hasObjectRoot } from "../response-schema.ts";
import { responsesReader } from "./reader.ts";
import { responsesRequest } from "./request.ts";

export const responsesAdapter: Adapter = {
  connect: connectOpenAi,
  schemaSupport: (_model, { responseSchema }) => (hasObjectRoot(responseSchema) ? "full" : "none"),
  request: responsesRequest,
  reader: responsesReader,
};
