import type { Image, ModelSpec, Prompt, PromptMessage } from "@cuebus/protocol";
import type {
  ChatCompletionContentPart,
  ChatCompletionContentPartText,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import { z } from "zod";
import { ACKNOWLEDGEMENT, type AssistantMessage, cacheKeyOf, dataUrlOf, sendableHistory } from "../history.ts";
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
const UNSIGNED = { google: { thought_signature: "skip_thought_signature_validator" } };

const isClaudeOnOpenRouter = (model: ModelSpec) =>
  model.dialect === "openrouter" && model.name.startsWith("anthropic/");

export function chatRequest(model: ModelSpec, prompt: Prompt): ChatCompletionCreateParamsStreaming {
  const { dialect, reasoningEffort, maxOutputTokens } = model;
  const { functions, responseSchema } = prompt;
  // A server that takes OpenAI's breakpoints takes its key too. Any other may refuse a field that it does not know.
  const takesCacheKey = dialect === "openai" || dialect === "openrouter" || model.cache === "breakpoints";
  return {
    model: model.name,
    stream: true,
    stream_options: { include_usage: true },
    [model.rules?.outputLimitField ?? (dialect === "openai" ? "max_completion_tokens" : "max_tokens")]: maxOutputTokens,
    reasoning_effort: reasoningEffort,
    prompt_cache_key: takesCacheKey ? cacheKeyOf(prompt) : undefined,
    tools: functions.length > 0 ? functions.map((spec) => ({ type: "function", function: spec })) : undefined,
    // Free to go on, a small model repeats calls until its output limit, which takes many minutes on a CPU.
    parallel_tool_calls: model.provider === "local" && functions.length > 0 ? false : undefined,
    tool_choice: responseSchema && functions.length > 0 ? "none" : undefined,
    response_format: responseSchema && { type: "json_schema", json_schema: openAiFormat(responseSchema) },
    messages: messagesOf(model, sendableHistory(model, prompt, dialect === "openai" ? /^.{1,40}$/ : /./)),
  };
}

function messagesOf(model: ModelSpec, history: PromptMessage[]): ChatCompletionMessageParam[] {
  const marker = isClaudeOnOpenRouter(model)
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
    if (message.role === "assistant") messages.push(assistantOf(model, message));
    if (message.role !== "tool") return;
    messages.push({ role: "tool", tool_call_id: message.providerId, content: contentOf([message]) });
    if (message.images?.length) images.push(...imageParts(message.providerId, message.images));
    // Only a user message can hold images, and none may stand between the results of one reply.
    if (images.length > 0 && history[index + 1]?.role !== "tool") {
      if (model.rules?.noUserAfterResult) messages.push(assistantOf(model, ACKNOWLEDGEMENT));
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

function assistantOf(model: ModelSpec, message: AssistantMessage): ChatCompletionMessageParam {
  const stored = fromNative(model, message, ChatNative);
  const native = message.stale ? undefined : stored;
  // These two refuse a past call that lacks its reasoning, so a stand-in goes where the real one cannot.
  const needsReasoning = model.dialect === "deepseek" || stored?.reasoning_content !== undefined;
  const needsSignature = model.dialect === "gemini" || stored?.extra_content !== undefined;
  const calls = message.calls.map((call, index) => ({
    id: call.providerId,
    type: "function" as const,
    function: { name: call.name, arguments: call.arguments },
    extra_content: native?.extra_content?.[index] ?? (needsSignature && index === 0 ? UNSIGNED : undefined),
  }));
  const reasoning = {
    reasoning_content: native?.reasoning_content ?? (needsReasoning ? "" : undefined),
    reasoning: native?.reasoning,
    reasoning_details: native?.reasoning_details,
    thinking_blocks: native?.thinking_blocks,
  };
  return {
    role: "assistant",
    content: native?.thinking ? afterThinking(native.thinking, message.text) : message.text || null,
    ...reasoning,
    tool_calls: calls.length ? calls : undefined,
  };
}
