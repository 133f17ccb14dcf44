import type { ModelSpec, Reply, Usage } from "@cuebus/protocol";
import { z } from "zod";
import { type Delta, type ReplyReader, StreamError } from "../adapter.ts";
import { claimId } from "../history.ts";
import { charsIn } from "../json.ts";
import { toNative } from "../native.ts";
import { Count, knownCounts, Label } from "../usage.ts";
import { addFragment, CallFragment, type PartialCall } from "./call-accumulator.ts";
import { ReasoningAccumulator, ReasoningFields } from "./reasoning-accumulator.ts";
import { ChatUsage, usageOf } from "./usage.ts";

const Content = ReasoningFields.extend({
  refusal: z.string().nullish(),
  tool_calls: z.array(CallFragment).nullish(),
});

const Choice = z.object({
  delta: Content.nullish(),
  message: Content.nullish(),
  finish_reason: z.string().nullish(),
  error: z.unknown().optional(),
  /** Kimi */
  usage: ChatUsage.nullish(),
});

const Chunk = z.object({
  id: Label,
  model: Label,
  object: z.string().nullish(),
  error: z.unknown().optional(),
  choices: z.array(Choice).nullish(),
  usage: ChatUsage.nullish(),
  x_groq: z.object({ usage: ChatUsage.nullish(), error: z.unknown().optional() }).nullish(),
  /** llama-server */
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
  const reasoning = new ReasoningAccumulator();
  const response: Reply["response"] = {};
  let text = "";
  let isRefusal = false;
  let finish: Reply["finish"] | undefined;
  /** The last event was a whole body, or the bare count with which a stream closes. */
  let isClosed = false;
  let usage: Usage = {};
  let chars = 0;

  function add(delta: z.infer<typeof Content>) {
    const thought = reasoning.add(delta);
    if (thought) onDelta({ kind: "reasoning", text: thought });
    const content = Array.isArray(delta.content) ? delta.content.map((part) => part.text).join("") : delta.content;
    const said = (content ?? "") + (delta.refusal ?? "");
    text += said;
    if (said) onDelta({ kind: "text", text: said });
    if (delta.refusal) isRefusal = true;
    // Details and blocks repeat the reasoning that comes as text.
    chars += said.length + Math.max(thought.length, charsIn([delta.reasoning_details, delta.thinking_blocks]));
    for (const fragment of delta.tool_calls ?? []) {
      addFragment(calls, fragment);
      chars += charsIn([fragment.function, fragment.extra_content]);
    }
  }

  /** Snowflake gives no finish reason, so only the count tells that the output limit was met. */
  function impliedFinish(): Reply["finish"] | undefined {
    if (!isClosed) return undefined;
    return (usage.outputTokens ?? 0) >= (model.maxOutputTokens ?? Infinity) ? "length" : "stop";
  }

  return {
    push(event) {
      const chunk = Chunk.parse(event);
      const choice = chunk.choices?.[0];
      const reason = choice?.finish_reason?.toLowerCase();
      const error =
        chunk.error ||
        choice?.error ||
        chunk.x_groq?.error ||
        (chunk.object === "error" && event) ||
        (reason && FAILURES.has(reason) && `the reply ended with "${reason}"`);
      // OpenRouter reports the output limit a second time, as an error that carries the usage.
      if (error && finish !== "length") throw new StreamError(error);
      if (reason && !error) finish = FINISHES.get(reason) ?? "stop";
      const delta = choice?.delta ?? choice?.message;
      if (delta) add(delta);
      const counts = chunk.usage ?? chunk.x_groq?.usage ?? choice?.usage;
      usage = { ...usage, ...knownCounts({ cacheReadTokens: chunk.timings?.cache_n }), ...(counts && usageOf(counts)) };
      isClosed = choice ? Boolean(choice.message && !choice.delta) : chars > 0 && Boolean(counts?.completion_tokens);
      response.id ??= chunk.id;
      response.model ??= chunk.model;
    },
    isWriting: () => text !== "" || calls.length > 0,
    size: () => ({ chars, calls: calls.length }),
    reply() {
      const ending = finish ?? impliedFinish();
      if (!ending) return undefined;
      const made = calls.filter((call) => call.name || call.arguments);
      const native = reasoning.native();
      if (made.some((call) => call.extraContent)) native.extra_content = made.map((call) => call.extraContent ?? null);
      const ids = new Set<string>();
      return {
        text,
        calls: made.map((call) => ({ providerId: claimId(call.id, ids), name: call.name, arguments: call.arguments })),
        finish: isRefusal ? "refusal" : ending,
        ...(Object.keys(native).length > 0 && { native: toNative(model, native) }),
        usage,
        response,
      };
    },
  };
}
