// Servers that people run themselves. Each leaves reasoning in another place.
import { halves } from "../rules.ts";
import type { Body } from "../script.ts";
import { CHAT, type Imitation, imageTypes, partsIn, type Rule, saying, setting, withRole } from "./imitation.ts";

/** Of Qwen's chat template. */
const TEMPLATE: Rule[] = [
  {
    says: "System message must be at the beginning.",
    refuses: ({ body }) => body.messages.slice(1).some(({ role }: Body) => role === "system"),
    spoil: ({ body }) => body.messages.push({ role: "system", content: "x" }),
  },
  {
    says: "No user query found in messages.",
    refuses: ({ body }) => withRole(body, "user").length === 0,
    spoil: ({ body }) => Object.assign(body, { messages: withRole(body, "system") }),
  },
];

const uncached = () => ({ prompt_tokens_details: undefined });
const inText = (text: string) => halves(text).map((content) => ({ content }));

export const ollama: Imitation = {
  ...CHAT,
  dialect: "ollama",
  model: "qwen3.5:9b",
  seesImages: true,
  rules: [
    {
      says: "invalid message format",
      refuses: ({ body }) => partsIn(body).some(({ type }) => !["text", "image_url", "input_audio"].includes(type)),
      spoil: saying([{ type: "thinking" }]),
    },
    {
      says: "invalid message content type: <nil>",
      refuses: ({ body }) => body.messages.some(({ content, tool_calls }: Body) => content == null && !tool_calls),
      spoil: saying(null),
    },
    imageTypes(/^data:image\/(jpe?g|png|webp)$/, "image/gif", "invalid image input"),
  ],
  accent: { reasoning: (thought) => halves(thought).map((reasoning) => ({ content: "", reasoning })), usage: uncached },
};

export const lmstudio: Imitation = {
  ...CHAT,
  dialect: "lmstudio",
  model: "qwen/qwen3-vl-8b",
  seesImages: true,
  rules: [
    {
      says: "'response_format.type' must be 'json_schema' or 'text'",
      refuses: ({ body }) => !["json_schema", "text", undefined].includes(body.response_format?.type),
      spoil: setting({ response_format: { type: "json_object" } }),
    },
    {
      says: "Invalid tool_choice type: 'object'. Supported string values: none, auto, required",
      refuses: ({ body }) => typeof body.tool_choice === "object",
      spoil: setting({ tool_choice: { type: "function" } }),
    },
    ...TEMPLATE,
  ],
  accent: { reasoning: (thought) => inText(`<think>\n${thought}\n</think>\n\n`), usage: uncached },
  errorOf: (error) => ({ error }),
};

/** Started without a reasoning parser. */
export const vllm: Imitation = {
  ...CHAT,
  dialect: "vllm",
  model: "Qwen/Qwen3.5-27B",
  seesImages: true,
  rules: [
    {
      says: "When using `tool_choice`, `tools` must be set.",
      refuses: ({ body }) => body.tool_choice && body.tool_choice !== "none" && !body.tools,
      spoil: setting({ tool_choice: "auto", tools: undefined }),
    },
    ...TEMPLATE,
  ],
  accent: {
    reasoning: (thought) => inText(`${thought}\n</think>\n\n`),
    usage: () => ({ prompt_tokens_details: null }),
  },
};
