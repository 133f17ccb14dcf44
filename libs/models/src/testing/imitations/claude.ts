// Claude, at its maker, at the clouds and behind gateways. `anthropicWire` has the rules of the API itself.
import { chatWire } from "../chat-wire.ts";
import { halves, objectsIn, signatureOf } from "../rules.ts";
import type { Answer, Body } from "../script.ts";
import {
  CHAT,
  callsIn,
  type Imitation,
  needsHeader,
  onlyFields,
  partsIn,
  type Rule,
  setting,
  withRole,
} from "./imitation.ts";

const CLAUDE = { seesImages: true, bindsReasoning: true, cachesAtMarks: true };
const FIELDS =
  "max_tokens messages cache_control metadata output_config stop_sequences stream system thinking tool_choice tools";

const THINKS_ALWAYS: Rule = {
  says: '"thinking.type.disabled" is not supported for this model.',
  refuses: ({ body }) => body.thinking?.type === "disabled",
  spoil: setting({ thinking: { type: "disabled" } }),
};

const MARKED = { type: "text", text: "x", cache_control: { type: "ephemeral" } };

function noMarkInside(resultsIn: (body: Body) => Body[]): Rule {
  return {
    says: "cache_control may not be specified within `tool_result.content`.",
    refuses: ({ body }) => resultsIn(body).some(({ content }) => objectsIn(content).some((node) => node.cache_control)),
    spoil: ({ body }) => Object.assign(resultsIn(body)[0], { content: [MARKED] }),
  };
}

/** With a key that is linked to a person, and not to one workspace. */
export const anthropic: Imitation = {
  ...CLAUDE,
  dialect: "anthropic",
  model: "claude-sonnet-5-5",
  api: "anthropic",
  base: "",
  path: "/v1/messages",
  keyHeader: "x-api-key",
  headers: { "anthropic-workspace-id": "wrkspc_01" },
  rules: [
    needsHeader(
      "anthropic-workspace-id",
      "anthropic-workspace-id is required when authenticating with an identity-linked API key",
    ),
    needsHeader("anthropic-version", "anthropic-version: header is required"),
    onlyFields(`${FIELDS} model service_tier`, "stream_options", "Extra inputs are not permitted"),
    noMarkInside((body) => partsIn(body).filter(({ type }) => type === "tool_result")),
    THINKS_ALWAYS,
  ],
};

export const bedrock: Imitation = {
  ...anthropic,
  dialect: "bedrock",
  model: "anthropic.claude-sonnet-5-5",
  path: "/anthropic/v1/messages",
  headers: undefined,
  rules: [
    onlyFields(`${FIELDS} model`, "anthropic_beta", "Extra inputs are not permitted"),
    {
      says: "output_config.format: Extra inputs are not permitted",
      refuses: ({ body }) => body.output_config?.format,
      spoil: setting({ output_config: { format: {} } }),
    },
    THINKS_ALWAYS,
  ],
};

export const vertex: Imitation = {
  ...CLAUDE,
  dialect: "vertex",
  model: "claude-sonnet-5-5",
  api: "anthropic",
  base: "/v1/projects/p/locations/global",
  path: "/v1/projects/p/locations/global/publishers/anthropic/models/claude-sonnet-5-5:streamRawPredict",
  rules: [
    onlyFields(`${FIELDS} anthropic_version`, "model", "Extra inputs are not permitted"),
    {
      says: "anthropic_version: Field required",
      refuses: ({ body }) => body.anthropic_version !== "vertex-2023-10-16",
      spoil: setting({ anthropic_version: undefined }),
    },
    THINKS_ALWAYS,
  ],
};

const signed = (body: Body, messages: number, thought: string) =>
  signatureOf(body.model, chatWire.piecesOf(body).slice(0, messages + 1), thought);

/** What Anthropic refuses of the request that a gateway makes of ours. */
function upstream(field: string, textField: string): Rule[] {
  const isForged = (body: Body, index: number) => (block: Body) =>
    block.signature !== signed(body, index, block[textField]);
  return [
    {
      says: "Invalid `signature` in `thinking` block",
      refuses: ({ body }) =>
        body.messages.some((message: Body, index: number) => message[field]?.some(isForged(body, index))),
      spoil: ({ body }) => Object.assign(callsIn(body).at(-1), { [field]: [{ [textField]: "x", signature: "x" }] }),
    },
    {
      says: "A maximum of 4 blocks with cache_control may be provided.",
      refuses: ({ body }) => objectsIn(body).filter((node) => node.cache_control).length > 4,
      spoil: ({ body }) => body.messages.push({ role: "user", content: Array(5).fill(MARKED) }),
    },
    {
      says: "text content blocks must contain non-whitespace text",
      refuses: ({ body }) => partsIn(body).some(({ type, text }) => type === "text" && !text.trim()),
      spoil: ({ body }) => body.messages.push({ role: "user", content: [{ type: "text", text: " " }] }),
    },
    {
      says: "This model does not support assistant message prefill.",
      refuses: ({ body }) => body.messages.at(-1).role === "assistant",
      spoil: ({ body }) => body.messages.push({ role: "assistant", content: "So" }),
    },
  ];
}

/** At a price that no list has, so that a test can tell whose figure was taken. */
const billOf = ({ usage }: Answer) => (usage.input - usage.cacheRead * 0.9 + usage.output) / 7e5;

export const litellm: Imitation = {
  ...CLAUDE,
  ...CHAT,
  dialect: "litellm",
  model: "claude-sonnet-5-5",
  rules: [
    onlyFields(
      "model messages stream stream_options stop max_tokens max_completion_tokens tools tool_choice " +
        "parallel_tool_calls response_format user cache_control thinking reasoning_effort output_config",
      "prompt_cache_key",
      "litellm.UnsupportedParamsError: anthropic does not support parameters",
    ),
    noMarkInside((body) => withRole(body, "tool")),
    ...upstream("thinking_blocks", "thinking"),
  ],
  accent: {
    reasoning: (thought, _, body) => [
      ...halves(thought).map((thinking) => ({
        reasoning_content: thinking,
        thinking_blocks: [{ type: "thinking", thinking, index: 0 }],
      })),
      {
        reasoning_content: "",
        thinking_blocks: [
          { type: "thinking", thinking: "", signature: signed(body, body.messages.length, thought), index: 0 },
        ],
      },
    ],
    usage: (answer) => ({
      prompt_tokens_details: { cached_tokens: answer.usage.cacheRead },
      cache_creation_input_tokens: answer.usage.cacheWrite,
      cost: answer.headers["x-litellm-include-cost-in-streaming-usage"] === "true" ? billOf(answer) : undefined,
    }),
  },
};

export const OPENROUTER = {
  api: "chat",
  dialect: "openrouter",
  base: "/api/v1",
  path: "/api/v1/chat/completions",
  errorOf: (raw: string, code: number) => ({ error: { message: "Provider returned error", code, metadata: { raw } } }),
} as const;

export const openRouterUsage = (answer: Answer) => ({
  prompt_tokens_details: { cached_tokens: answer.usage.cacheRead, cache_write_tokens: answer.usage.cacheWrite },
  cost: billOf(answer),
  is_byok: false,
});

const DETAIL = { type: "reasoning.text", format: "anthropic-claude-v1", index: 0 };

export const openRouterClaude: Imitation = {
  ...CLAUDE,
  ...OPENROUTER,
  model: "~anthropic/claude-sonnet-latest",
  rules: upstream("reasoning_details", "text"),
  accent: {
    reasoning: (thought, _, body) => [
      ...halves(thought).map((text) => ({ reasoning: text, reasoning_details: [{ ...DETAIL, text }] })),
      { reasoning_details: [{ ...DETAIL, signature: signed(body, body.messages.length, thought) }] },
    ],
    usage: openRouterUsage,
  },
};
