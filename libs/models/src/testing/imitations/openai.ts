// `responsesWire` has the rules of the API itself.
import type { Body } from "../script.ts";
import { type Imitation, onlyFields, setting } from "./imitation.ts";

export const openai: Imitation = {
  dialect: "openai",
  model: "gpt-6.1-sol",
  api: "responses",
  base: "/v1",
  path: "/v1/responses",
  seesImages: true,
  rules: [
    onlyFields(
      "include input instructions max_output_tokens metadata model parallel_tool_calls prompt_cache_key " +
        "prompt_cache_options prompt_cache_retention reasoning safety_identifier service_tier store stream text " +
        "tool_choice tools truncation user",
      "max_tokens",
      "Unknown parameter.",
    ),
    {
      says: "Item not found. Items are not persisted when `store` is set to false.",
      status: 404,
      refuses: ({ body }) => body.input.some((item: Body) => item.type === "reasoning" && !item.encrypted_content),
      spoil: ({ body }) => body.input.push({ type: "reasoning", id: "rs_x", summary: [] }),
    },
    {
      says: "Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16.",
      refuses: ({ body }) => body.max_output_tokens < 16,
      spoil: setting({ max_output_tokens: 1 }),
    },
  ],
};

/** It has no path for Chat Completions, where its current models refuse functions. */
export const azure: Imitation = {
  ...openai,
  dialect: "azure",
  model: "gpt-5.6-sol",
  base: "/openai/v1",
  path: "/openai/v1/responses",
  keyHeader: "api-key",
};
