import type { ModelSpec, Reply } from "@cuebus/protocol";
import { z } from "zod";
import { type Delta, type ReplyReader, StreamError } from "../adapter.ts";
import { charsIn } from "../json.ts";
import { type Item, pack } from "../layout.ts";
import { Bill, billedUsd, Count, knownCounts, Label } from "../usage.ts";

const text = z.string().optional();

// Loose, because a thinking block goes back with every field that it came with.
const Block = z.looseObject({ type: z.string(), text, thinking: text, signature: text, id: text, name: text });
type Block = z.infer<typeof Block>;

const Counts = Bill.extend({
  input_tokens: Count,
  output_tokens: Count,
  cache_read_input_tokens: Count,
  cache_creation_input_tokens: Count,
  output_tokens_details: z.object({ thinking_tokens: Count }).nullish(),
});

const Event = z.object({
  type: z.string(),
  index: z.int().default(0),
  content_block: Block.optional(),
  message: z.object({ id: Label, model: Label, usage: Counts.nullish() }).optional(),
  usage: Counts.nullish(),
  delta: z
    .object({
      text,
      thinking: text,
      signature: text,
      partial_json: text,
      stop_reason: z.string().nullish(),
      stop_details: z.object({ explanation: z.string().nullish() }).nullish(),
    })
    .optional(),
});

/** Stop reasons after which the reply must be thrown away. */
const FAILURES = new Map([
  ["model_context_window_exceeded", { type: "model_context_window_exceeded", message: "the reply filled the window" }],
  ["schema_enforcement_failed", { type: "invalid_output", message: "the reply did not fit its schema" }],
  ["pause_turn", { type: "api_error", message: "the reply was paused" }],
]);

export function anthropicReader(model: ModelSpec, onDelta: (delta: Delta) => void): ReplyReader {
  const blocks = new Map<number, { block: Block; json: string }>();
  let counts: z.infer<typeof Counts> = {};
  let finish: Reply["finish"] | undefined;
  let response: Reply["response"];
  let explanation = "";
  let isWriting = false;
  const size = { chars: 0, calls: 0 };
  return {
    push(given) {
      const { index, content_block: started, delta = {}, message, usage = message?.usage } = Event.parse(given);
      // Counts are cumulative, and a later event leaves out or nulls those that have not changed.
      counts = { ...counts, ...Object.fromEntries(Object.entries(usage ?? {}).filter(([, count]) => count != null)) };
      if (message) response = { id: message.id, model: message.model };
      if (started) blocks.set(index, { block: started, json: "" });
      if (started?.type === "tool_use") size.calls++;
      size.chars += charsIn([started, delta]);
      const open = blocks.get(index);
      if (open) {
        for (const field of ["text", "thinking", "signature"] as const) {
          if (delta[field]) open.block[field] = (open.block[field] ?? "") + delta[field];
        }
        open.json += delta.partial_json ?? "";
      }
      if (delta.text) onDelta({ kind: "text", text: delta.text });
      if (delta.thinking) onDelta({ kind: "reasoning", text: delta.thinking });
      // A long argument is held back until it is whole, so only text is known to come steadily.
      isWriting = Boolean(delta.text);
      if (!delta.stop_reason) return;
      const failure = FAILURES.get(delta.stop_reason);
      if (failure) throw new StreamError(failure);
      finish = delta.stop_reason === "max_tokens" ? "length" : delta.stop_reason === "refusal" ? "refusal" : "stop";
      explanation = delta.stop_details?.explanation ?? "";
    },
    isWriting: () => isWriting || finish !== undefined,
    size: () => size,
    reply() {
      if (!finish) return undefined;
      const items = [...blocks.values()].flatMap(({ block, json }) => itemOf(block, json));
      const { input_tokens: uncached, cache_read_input_tokens: read, cache_creation_input_tokens: written } = counts;
      return {
        ...pack(model, [...items, { kind: "text", text: explanation }]),
        finish,
        usage: knownCounts({
          inputTokens: uncached === undefined ? undefined : uncached + (read ?? 0) + (written ?? 0),
          outputTokens: counts.output_tokens,
          cacheReadTokens: read,
          cacheWriteTokens: written,
          reasoningTokens: counts.output_tokens_details?.thinking_tokens,
          costUsd: billedUsd(counts),
        }),
        response,
      };
    },
  };
}

function itemOf(block: Block, json: string): Item[] {
  if (block.type === "text") return [{ kind: "text", text: block.text ?? "" }];
  if (block.type === "thinking" || block.type === "redacted_thinking") return [{ kind: "reasoning", item: block }];
  if (block.type !== "tool_use") return [];
  const args = json || JSON.stringify(block.input ?? {});
  return [{ kind: "call", call: { providerId: block.id ?? "", name: block.name ?? "", arguments: args } }];
}
