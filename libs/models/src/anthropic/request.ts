import type {
  Base64ImageSource,
  ContentBlockParam,
  MessageCreateParamsStreaming,
  MessageParam,
  TextBlockParam,
  ThinkingBlockParam,
} from "@anthropic-ai/sdk/resources/messages";
import type { Image, ModelSpec, Prompt, PromptMessage } from "@cuebus/protocol";
import { sendableHistory } from "../history.ts";
import { type Item, unpack } from "../layout.ts";

/** For a `ModelSpec` that was not made by `describe`. Every Claude model can write this much. */
const FALLBACK_OUTPUT_LIMIT = 4096;

export function anthropicRequest(model: ModelSpec, prompt: Prompt): MessageCreateParamsStreaming {
  const { functions, responseSchema } = prompt;
  const history = sendableHistory(model, prompt, /^[\w-]{1,64}$/);
  const system = history.filter((message) => message.role === "system").map(textBlock);
  const asked = model.reasoningEffort;
  const effort = asked === "none" ? undefined : asked === "minimal" ? "low" : asked;
  const format = responseSchema && { type: "json_schema" as const, schema: responseSchema };
  const tools = functions.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: { ...parameters, type: "object" as const },
  }));
  return {
    model: model.name,
    stream: true,
    max_tokens: model.maxOutputTokens ?? FALLBACK_OUTPUT_LIMIT,
    thinking: asked && { type: asked === "none" ? "disabled" : "adaptive" },
    output_config: effort || format ? { effort, format } : undefined,
    tools: tools.length > 0 ? tools : undefined,
    tool_choice: format && tools.length > 0 ? { type: "none" } : undefined,
    system: system.length > 0 ? system : undefined,
    messages: turnsOf(model, history),
  };
}

/** Results must open the user turn that follows their calls, so neighbours of one role make one turn. */
function turnsOf(model: ModelSpec, history: PromptMessage[]): MessageParam[] {
  const turns: { role: "user" | "assistant"; content: ContentBlockParam[] }[] = [];
  for (const message of history) {
    if (message.role === "system") continue;
    const role = message.role === "assistant" ? "assistant" : "user";
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...blocksOf(model, message));
    else turns.push({ role, content: blocksOf(model, message) });
  }
  // A closing assistant turn would be a prefill, which current models refuse.
  if (turns.at(-1)?.role !== "user") turns.push({ role: "user", content: [{ type: "text", text: "Continue." }] });
  return turns;
}

function blocksOf(model: ModelSpec, message: PromptMessage): ContentBlockParam[] {
  if (message.role === "assistant") return unpack(model, message).map(replayed);
  if (message.role !== "tool") return [textBlock(message)];
  const { providerId, text, images = [], isError } = message;
  const content = images.length > 0 ? [{ type: "text" as const, text }, ...images.map(imageBlock)] : text;
  return [
    { type: "tool_result", tool_use_id: providerId, content, is_error: isError || undefined, ...markerOf(message) },
  ];
}

const markerOf = ({ breakpoint }: PromptMessage) => breakpoint && { cache_control: { type: "ephemeral" as const } };

const textBlock = (message: PromptMessage): TextBlockParam => ({
  type: "text",
  text: message.text,
  ...markerOf(message),
});

const imageBlock = ({ mediaType, base64 }: Image) => ({
  type: "image" as const,
  source: { type: "base64" as const, media_type: mediaType as Base64ImageSource["media_type"], data: base64 },
});

function replayed(item: Item): ContentBlockParam {
  if (item.kind === "reasoning") return item.item as unknown as ThinkingBlockParam;
  if (item.kind === "text") return { type: "text", text: item.text };
  return { type: "tool_use", id: item.call.providerId, name: item.call.name, input: JSON.parse(item.call.arguments) };
}
