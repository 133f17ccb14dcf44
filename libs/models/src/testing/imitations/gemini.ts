// Gemini 3 wants back the signature on the first call of each step since the user last spoke.
import { signatureOf } from "../rules.ts";
import type { Body } from "../script.ts";
import { OPENROUTER, openRouterUsage } from "./claude.ts";
import { callsIn, type Imitation, imageTypes, onlyFields, type Rule } from "./imitation.ts";

const signed = (callId: string) => signatureOf("gemini", [], callId);
const SKIPS = ["skip_thought_signature_validator", "context_engineering_is_the_way_to_go"];
const isValid = (signature: string, callId: string) =>
  [signed(callId), ...SKIPS, ...SKIPS.map((skip) => btoa(skip))].includes(signature);

function signatures(signatureIn: (message: Body) => string, says: string): Rule {
  return {
    says,
    refuses: ({ body: { messages } }) =>
      callsIn({ messages: messages.slice(messages.findLastIndex(({ role }: Body) => role === "user")) }).some(
        (message) => !isValid(signatureIn(message), message.tool_calls[0].id),
      ),
    spoil: ({ body }) =>
      body.messages.push(
        { role: "assistant", tool_calls: [{ id: "x", type: "function", function: { name: "f", arguments: "{}" } }] },
        { role: "tool", tool_call_id: "x", content: "x" },
      ),
  };
}

export const gemini: Imitation = {
  dialect: "gemini",
  model: "gemini-3.6-flash",
  api: "chat",
  base: "/v1beta/openai",
  path: "/v1beta/openai/chat/completions",
  seesImages: true,
  rules: [
    onlyFields(
      "model messages stream stream_options max_tokens max_completion_tokens temperature top_p stop n tools " +
        "tool_choice parallel_tool_calls response_format reasoning_effort extra_body service_tier",
      "prompt_cache_key",
      "Invalid JSON payload received. Unknown name: Cannot find field.",
    ),
    signatures(
      (message) => message.tool_calls[0].extra_content?.google?.thought_signature,
      "Function call is missing a thought_signature in functionCall parts.",
    ),
    imageTypes(/png|jpeg|webp|hei[cf]|gif/, "image/svg+xml", "Unsupported MIME type"),
  ],
  accent: {
    reasoning: () => [],
    call: (index, id) => ({
      extra_content: index === 0 ? { google: { thought_signature: signed(id) } } : undefined,
    }),
    ending: (usage) => ({ usage }),
  },
  errorOf: (message, code) => [{ error: { code, message, status: "INVALID_ARGUMENT" } }],
};

export const vertexGemini: Imitation = {
  ...gemini,
  dialect: "vertex",
  model: "google/gemini-3.6-flash",
  base: "/v1/projects/p/locations/global",
  path: "/v1/projects/p/locations/global/endpoints/openapi/chat/completions",
};

const DETAIL = { format: "google-gemini-v1", index: 0 };

export const openRouterGemini: Imitation = {
  ...OPENROUTER,
  model: "google/gemini-3.6-flash",
  seesImages: true,
  rules: [
    signatures(
      ({ reasoning_details, tool_calls }) =>
        reasoning_details?.find(({ type, id }: Body) => type === "reasoning.encrypted" && id === tool_calls[0].id)
          ?.data,
      "Gemini models require OpenRouter reasoning details to be preserved in each request.",
    ),
  ],
  accent: {
    reasoning: (text, { calls }) => [
      { reasoning: text, reasoning_details: [{ ...DETAIL, type: "reasoning.text", text }] },
      ...calls
        .slice(0, 1)
        .map(({ id }) => ({ reasoning_details: [{ ...DETAIL, type: "reasoning.encrypted", id, data: signed(id) }] })),
    ],
    usage: openRouterUsage,
  },
};
