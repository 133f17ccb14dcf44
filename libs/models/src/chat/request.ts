import type { Image, ModelSpec, Prompt, PromptMessage, RequestRules } from "@cuebus/protocol";
import type {
  ChatCompletionContentPart,
  ChatCompletionContentPartText,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import { z } from "zod";
import { rulesOf } from "../dialects/rules.ts";
import {
  ACKNOWLEDGEMENT,
  type AssistantMessage,
  type CallIds,
  cacheKeyOf,
  cacheOptionsOf,
  dataUrlOf,
  sendableHistory,
} from "../history.ts";
import { fromNative } from "../native.ts";
import { openAiFormat } from "../response-schema.ts";

/** The fields that compatible servers add to a reply and want back. `extra_content` has an entry for each call. */
export const ChatNative = z.object({
  reasoning_content: z.string().optional(),
  reasoning: z.string().optional(),
  reasoning_details: z.array(z.unknown()).optional(),
  thinking_blocks: z.array(z.unknown()).optional(),
  /** Mistral's, which goes back as a part of the content. */
  thinking: z.string().optional(),
  extra_content: z.array(z.unknown()).optional(),
});
export type ChatNative = z.infer<typeof ChatNative>;

/** What Gemini takes for a call whose own signature cannot be sent. */
const UNSIGNED = "skip_thought_signature_validator";

const CALL_IDS: Record<NonNullable<RequestRules["callIds"]>, CallIds> = {
  up_to_40: { valid: /^.{1,40}$/ },
  word: { valid: /^[\w-]{1,64}$/ },
  nine_alphanumeric: { valid: /^[a-zA-Z\d]{9}$/, nth: (n) => `call${n.toString(36).padStart(5, "0")}` },
};

export function chatRequest(model: ModelSpec, prompt: Prompt): ChatCompletionCreateParamsStreaming {
  const { functions, responseSchema } = prompt;
  const rules = rulesOf(model);
  const { outputLimitField = "max_tokens", cacheKeyField = "none" } = rules;
  const history = sendableHistory(model, prompt, rules.callIds ? CALL_IDS[rules.callIds] : { valid: /./ });
  return {
    model: model.name,
    stream: true,
    stream_options: { include_usage: true },
    [outputLimitField]: model.maxOutputTokens,
    // A gateway would make `disabled` of "none", which a model that has only this form of it refuses.
    reasoning_effort: rules.thinking === "between_tools" ? "low" : model.reasoningEffort,
    ...(cacheKeyField !== "none" && { [cacheKeyField]: cacheKeyOf(prompt) }),
    prompt_cache_options: cacheOptionsOf(model, rules),
    tools: functions.length > 0 ? functions.map((spec) => ({ type: "function", function: spec })) : undefined,
    parallel_tool_calls: rules.oneCallAtATime && functions.length > 0 ? false : undefined,
    tool_choice: responseSchema && functions.length > 0 ? "none" : undefined,
    response_format: responseSchema && { type: "json_schema", json_schema: openAiFormat(responseSchema) },
    messages: messagesOf(model, rules, history),
  };
}

function messagesOf(model: ModelSpec, rules: RequestRules, history: PromptMessage[]): ChatCompletionMessageParam[] {
  const marker = rules.cacheControl
    ? { cache_control: { type: "ephemeral" } }
    : { prompt_cache_breakpoint: { mode: "explicit" as const } };
  // With breakpoints all content is in parts, so that a mark which moves on leaves its message as it was.
  const contentOf = (pieces: PromptMessage[]): string | ChatCompletionContentPartText[] =>
    model.cache === "prefix"
      ? pieces.map(({ text }) => text).join("\n\n")
      : pieces.map(({ text, breakpoint }, index) => ({
          type: "text",
          text: index > 0 ? `\n\n${text}` : text,
          ...(breakpoint && marker),
        }));

  const system = history.filter((message) => message.role === "system");
  const messages: ChatCompletionMessageParam[] = system.length ? [{ role: "system", content: contentOf(system) }] : [];
  let images: ChatCompletionContentPart[] = [];
  history.forEach((message, index) => {
    if (message.role === "user") messages.push({ role: "user", content: contentOf([message]) });
    if (message.role === "assistant") messages.push(assistantOf(model, rules, message));
    if (message.role !== "tool") return;
    // Anthropic refuses a marker inside a result, and a gateway leaves it where it finds it.
    const result =
      rules.cacheControl === "on_result"
        ? { content: message.text, ...(message.breakpoint && marker) }
        : { content: contentOf([message]) };
    messages.push({ role: "tool", tool_call_id: message.providerId, ...result });
    if (message.images?.length) images.push(...imageParts(message.providerId, message.images));
    // Only a user message can hold images, and none may stand between the results of one reply.
    if (images.length > 0 && history[index + 1]?.role !== "tool") {
      if (rules.noUserAfterResult) messages.push(assistantOf(model, rules, ACKNOWLEDGEMENT));
      messages.push({ role: "user", content: images });
      images = [];
    }
  });
  return messages;
}

const imageParts = (callId: string, images: Image[]): ChatCompletionContentPart[] => [
  { type: "text", text: `From the result of ${callId}:` },
  ...images.map((image) => ({ type: "image_url" as const, image_url: { url: dataUrlOf(image) } })),
];

/** OpenAI's types know no such part. */
const afterThinking = (thinking: string, text: string) =>
  [
    { type: "thinking", thinking: [{ type: "text", text: thinking }] },
    ...(text ? [{ type: "text", text }] : []),
  ] as ChatCompletionContentPartText[];

function assistantOf(model: ModelSpec, rules: RequestRules, message: AssistantMessage): ChatCompletionMessageParam {
  const stored = fromNative(model, message, ChatNative);
  const native = message.stale ? undefined : stored;
  // Some refuse a past call that lacks its reasoning, so a stand-in goes where the real one cannot. A server that
  // wrote a field is taken to be one of them, but of Claude's reasoning only the signed blocks count.
  const wroteReasoning = stored?.reasoning_content !== undefined && (native || !stored.thinking_blocks);
  const standIn = rules.reasoningStandIn ?? (wroteReasoning ? "" : undefined);
  const needsSignature = rules.signatureField === "extra_content" || stored?.extra_content !== undefined;
  const calls = message.calls.map((call, index) => ({
    id: call.providerId,
    type: "function" as const,
    function: { name: call.name, arguments: call.arguments },
    extra_content:
      native?.extra_content?.[index] ??
      (needsSignature && index === 0 ? { google: { thought_signature: UNSIGNED } } : undefined),
  }));
  const unsignedDetails =
    rules.signatureField === "reasoning_details" && calls[0]
      ? [{ type: "reasoning.encrypted", data: UNSIGNED, id: calls[0].id, format: "google-gemini-v1", index: 0 }]
      : undefined;
  const reasoning = {
    reasoning_content: native?.reasoning_content || standIn,
    reasoning: native?.reasoning,
    reasoning_details: native?.reasoning_details ?? unsignedDetails,
    thinking_blocks: native?.thinking_blocks,
  };
  return {
    role: "assistant",
    content: native?.thinking ? afterThinking(native.thinking, message.text) : message.text || null,
    ...reasoning,
    tool_calls: calls.length ? calls : undefined,
  };
}
