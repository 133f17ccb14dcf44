// Makers and hosts whose own API is Chat Completions.
import { halves, objectsIn } from "../rules.ts";
import type { Body } from "../script.ts";
import {
  CHAT,
  callsIn,
  type Imitation,
  noImages,
  onlyFields,
  onlyMessageFields,
  SOME_FORMAT,
  setting,
  withRole,
} from "./imitation.ts";

const EXTRA = "Extra inputs are not permitted";

export const mistral: Imitation = {
  ...CHAT,
  dialect: "mistral",
  model: "mistral-medium-latest",
  seesImages: true,
  rules: [
    onlyFields(
      "model messages temperature top_p max_tokens stream stop random_seed metadata response_format tools tool_choice " +
        "n parallel_tool_calls reasoning_effort prompt_mode prompt_cache_key service_tier safe_prompt " +
        "frequency_penalty presence_penalty",
      "max_completion_tokens",
      `body: ${EXTRA}`,
      422,
    ),
    onlyMessageFields("prefix", `body.messages: ${EXTRA}`, 422),
    {
      says: "Unexpected role 'user' after role 'tool'",
      refuses: ({ body: { messages } }) =>
        messages.some(({ role }: Body, index: number) => role === "user" && messages[index - 1]?.role === "tool"),
      spoil: ({ body }) => body.messages.push({ role: "user", content: "Stop." }),
    },
    {
      says: "Tool call id must be a-z, A-Z, 0-9, with a length of 9.",
      refuses: ({ body }) => withRole(body, "tool").some(({ tool_call_id: id }) => !/^[a-z\d]{9}$/i.test(id)),
      spoil: ({ body }) => Object.assign(withRole(body, "tool")[0], { tool_call_id: "call_0" }),
    },
    {
      says: "Expected last role User or Tool (or Assistant with prefix True) for serving but got assistant",
      refuses: ({ body }) => body.messages.at(-1).role === "assistant",
      spoil: ({ body }) => body.messages.push({ role: "assistant", content: "So" }),
    },
  ],
  // Its ids recur here, so that ours must stand in for them.
  callId: (serial, index) => `Ab${serial % 5}${index}`.padEnd(9, "z"),
  accent: {
    reasoning: (thought) =>
      halves(thought).map((text) => ({ content: [{ type: "thinking", thinking: [{ type: "text", text }] }] })),
    ending: (usage) => ({ usage }),
  },
  errorOf: (message) => ({ object: "error", message, type: "invalid_request_error" }),
};

export const groq: Imitation = {
  dialect: "groq",
  model: "openai/gpt-oss-120b",
  api: "chat",
  base: "/openai/v1",
  path: "/openai/v1/chat/completions",
  seesImages: false,
  rules: [
    onlyFields(
      "messages model disable_tool_validation include_reasoning max_completion_tokens max_tokens n parallel_tool_calls " +
        "reasoning_effort reasoning_format response_format seed service_tier stop stream stream_options temperature " +
        "tool_choice tools top_p user",
      "prompt_cache_key",
      "property is unsupported",
    ),
    onlyMessageFields("reasoning", "for 'role:assistant' the following must be satisfied[(property is unsupported)]"),
    noImages("messages[].content must be a string"),
    {
      says: "json mode cannot be combined with tool/function calling",
      refuses: ({ body }) => body.tools && body.response_format,
      spoil: setting({ response_format: SOME_FORMAT }),
    },
  ],
  accent: {
    reasoning: (thought) => halves(thought).map((reasoning) => ({ reasoning })),
    ending: (usage) => ({ x_groq: { usage: { ...usage, queue_time: 0.1 } } }),
  },
};

const toolWith = (a: object) => setting({ tools: [{ function: { name: "f", parameters: { properties: { a } } } }] });

export const kimi: Imitation = {
  ...CHAT,
  dialect: "kimi",
  model: "kimi-k2.6",
  seesImages: true,
  rules: [
    {
      says: "thinking is enabled but reasoning_content is missing in assistant tool call message",
      refuses: ({ body }) => callsIn(body).some((message) => !message.reasoning_content),
      spoil: ({ body }) => Object.assign(callsIn(body)[0], { reasoning_content: "" }),
    },
    {
      says: "text content is empty",
      refuses: ({ body }) => body.messages.some(({ content }: Body) => content === ""),
      spoil: ({ body }) => Object.assign(callsIn(body)[0], { content: "" }),
    },
    {
      says: "tools.function.parameters is not a valid moonshot flavored json schema",
      refuses: ({ body }) => objectsIn(body.tools).some(({ type, anyOf, enum: values }) => (type ? anyOf : values)),
      spoil: toolWith({ enum: ["x"] }),
    },
  ],
  callId: (serial, index, name) => `functions.${name}:${serial * 2 + index}`,
  accent: {
    ending: (usage, { calls, usage: { cacheRead } }) => ({
      choices: [
        {
          delta: {},
          finish_reason: calls.length > 0 ? "tool_calls" : "stop",
          usage: { ...usage, prompt_tokens_details: undefined, cached_tokens: cacheRead },
        },
      ],
    }),
  },
};

export const deepseek: Imitation = {
  ...CHAT,
  dialect: "deepseek",
  model: "deepseek-v4-pro",
  seesImages: false,
  rules: [
    {
      says: "The `reasoning_content` in the thinking mode must be passed back to the API.",
      refuses: ({ body }) => withRole(body, "assistant").some((message) => message.reasoning_content == null),
      spoil: ({ body }) => delete callsIn(body)[0].reasoning_content,
    },
    noImages("Failed to deserialize the JSON body into the target type: unknown variant `image_url`, expected `text`"),
    {
      says: "This response_format type is unavailable now",
      refuses: ({ body }) => body.response_format?.type === "json_schema",
      spoil: setting({ response_format: SOME_FORMAT }),
    },
  ],
  accent: {
    usage: ({ usage }) => ({ prompt_tokens_details: undefined, prompt_cache_hit_tokens: usage.cacheRead }),
  },
};
