import type { ModelSpec, Reply, Usage } from "@cuebus/protocol";
import { z } from "zod";
import { type Delta, type ReplyReader, StreamError } from "../adapter.ts";
import { claimId } from "../history.ts";
import { charsIn } from "../json.ts";
import { toNative } from "../native.ts";
import { Count, knownCounts } from "../usage.ts";
import { addFragment, CallFragment, type PartialCall } from "./call-accumulator.ts";
import type { ChatNative } from "./request.ts";

const Detail = z.record(z.string(), z.unknown());
type Detail = z.infer<typeof Detail>;

const Content = z.object({
  content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).nullish(),
  refusal: z.string().nullish(),
  reasoning_content: z.string().nullish(),
  reasoning: z.string().nullish(),
  reasoning_details: z.array(Detail).nullish(),
  tool_calls: z.array(CallFragment).nullish(),
});

const Choice = z.object({
  delta: Content.nullish(),
  message: Content.nullish(),
  finish_reason: z.string().nullish(),
  error: z.unknown().optional(),
});

const Chunk = z.object({
  object: z.string().nullish(),
  choices: z.array(Choice).nullish(),
  usage: z
    .object({
      prompt_tokens: Count,
      completion_tokens: Count,
      total_tokens: Count,
      prompt_cache_hit_tokens: Count,
      prompt_tokens_details: z.object({ cached_tokens: Count, cache_write_tokens: Count }).nullish(),
      completion_tokens_details: z.object({ reasoning_tokens: Count }).nullish(),
    })
    .nullish(),
  timings: z.object({ cache_n: Count }).nullish(),
});

const FINISHES = new Map<string, Reply["finish"]>([
  ["length", "length"],
  ["model_length", "length"],
  ["max_tokens", "length"],
  ["content_filter", "refusal"],
]);
const FAILURES = new Set(["error", "abort", "insufficient_system_resource"]);

export function chatReader(model: ModelSpec, onDelta: (delta: Delta) => void): ReplyReader {
  const calls: PartialCall[] = [];
  const details: Detail[] = [];
  const native: ChatNative = {};
  let text = "";
  let isRefusal = false;
  let finishReason: string | undefined;
  let usage: Usage = {};
  let chars = 0;

  function add(delta: z.infer<typeof Content>) {
    // Servers that are changing the field's name send the same text under both.
    const field = typeof delta.reasoning_content === "string" ? "reasoning_content" : "reasoning";
    const thought = delta[field];
    if (typeof thought === "string") native[field] = (native[field] ?? "") + thought;
    if (thought) onDelta({ kind: "reasoning", text: thought });
    for (const detail of delta.reasoning_details ?? []) addDetail(details, detail);

    const content = Array.isArray(delta.content) ? delta.content.map((part) => part.text).join("") : delta.content;
    const said = (content ?? "") + (delta.refusal ?? "");
    text += said;
    if (said) onDelta({ kind: "text", text: said });
    if (delta.refusal) isRefusal = true;
    // Details repeat the reasoning that comes as text.
    chars += said.length + (thought?.length || charsIn(delta.reasoning_details));
    for (const fragment of delta.tool_calls ?? []) {
      addFragment(calls, fragment);
      chars += charsIn([fragment.function, fragment.extra_content]);
    }
  }

  return {
    push(event) {
      const chunk = Chunk.parse(event);
      const choice = chunk.choices?.[0];
      if (chunk.object === "error" || choice?.error) throw new StreamError(choice?.error ?? event);
      const reason = choice?.finish_reason?.toLowerCase();
      if (reason && FAILURES.has(reason)) throw new StreamError(`the reply ended with "${reason}"`);
      finishReason = reason || finishReason;
      const delta = choice?.delta ?? choice?.message;
      if (delta) add(delta);
      if (chunk.usage || chunk.timings) usage = { ...usage, ...usageOf(chunk) };
    },
    isWriting: () => text !== "" || calls.length > 0,
    size: () => ({ chars, calls: calls.length }),
    reply() {
      if (!finishReason) return undefined;
      const made = calls.filter((call) => call.name || call.arguments);
      if (made.some((call) => call.extraContent)) native.extra_content = made.map((call) => call.extraContent ?? null);
      if (details.length > 0) native.reasoning_details = details;
      if (details.length > 0 || !native.reasoning) delete native.reasoning;
      const ids = new Set<string>();
      return {
        text,
        calls: made.map((call) => ({ providerId: claimId(call.id, ids), name: call.name, arguments: call.arguments })),
        finish: isRefusal ? "refusal" : (FINISHES.get(finishReason) ?? "stop"),
        ...(Object.keys(native).length > 0 && { native: toNative(model, native) }),
        usage,
      };
    },
  };
}

/** OpenRouter streams one block of reasoning as many entries, and its signature fits only the whole. */
function addDetail(details: Detail[], next: Detail): void {
  const last = details.at(-1);
  const field = next.type === "reasoning.text" ? "text" : next.type === "reasoning.summary" ? "summary" : undefined;
  if (!field || !last || last.type !== next.type || last.index !== next.index || last.signature) {
    details.push(next);
    return;
  }
  const filled = Object.entries(next).filter(([, value]) => value);
  Object.assign(last, Object.fromEntries(filled), { [field]: `${last[field] ?? ""}${next[field] ?? ""}` });
}

function usageOf({ usage, timings }: z.infer<typeof Chunk>): Usage {
  // Zero is what some servers say when they do not count.
  const inputTokens = usage?.prompt_tokens || undefined;
  const completion = inputTokens && usage?.completion_tokens;
  return knownCounts({
    inputTokens,
    // Gemini and xAI count reasoning only in the total.
    outputTokens: completion && Math.max(completion, (usage?.total_tokens ?? 0) - (inputTokens ?? 0)),
    cacheReadTokens: usage?.prompt_tokens_details?.cached_tokens ?? usage?.prompt_cache_hit_tokens ?? timings?.cache_n,
    cacheWriteTokens: usage?.prompt_tokens_details?.cache_write_tokens,
    reasoningTokens: usage?.completion_tokens_details?.reasoning_tokens,
  });
}
