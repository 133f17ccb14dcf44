import type { ModelSpec, Reply } from "@cuebus/protocol";
import { isJsonObject } from "@cuebus/system";
import { z } from "zod";
import { type Delta, type ReplyReader, type ReplySize, StreamError } from "../adapter.ts";
import { argumentsText, charsIn } from "../json.ts";
import { type Item, Phase, pack } from "../layout.ts";
import { Bill, billedUsd, Count, knownCounts, Label } from "../usage.ts";

// Loose, because a reasoning item goes back with every field that it came with.
const OutputItem = z.looseObject({
  type: z.string(),
  id: z.string().nullish(),
  call_id: z.string().nullish(),
  name: z.string().nullish(),
  arguments: z.unknown().optional(),
  content: z.array(z.looseObject({ text: z.string().nullish(), refusal: z.string().nullish() })).nullish(),
});
type OutputItem = z.infer<typeof OutputItem>;

const Ending = z.object({
  id: Label,
  model: Label,
  status: z.string().nullish(),
  error: z.unknown().optional(),
  output: z.array(OutputItem).nullish(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  usage: Bill.extend({
    input_tokens: Count,
    output_tokens: Count,
    input_tokens_details: z.object({ cached_tokens: Count, cache_write_tokens: Count }).nullish(),
    output_tokens_details: z.object({ reasoning_tokens: Count }).nullish(),
  }).nullish(),
});

const Event = z.looseObject({ type: z.string() });

const DELTAS = new Map<string, Delta["kind"]>([
  ["response.output_text.delta", "text"],
  ["response.refusal.delta", "text"],
  ["response.reasoning_text.delta", "reasoning"],
  ["response.reasoning_summary_text.delta", "reasoning"],
]);

export function responsesReader(model: ModelSpec, onDelta: (delta: Delta) => void): ReplyReader {
  const done: OutputItem[] = [];
  let ending: z.infer<typeof Ending> | undefined;
  let isWriting = false;
  // A reply comes up to three times: in deltas, in finished items, and in its ending.
  const streamed = { chars: 0, calls: 0 };
  const finished = { chars: 0, calls: 0 };
  const ended = { chars: 0, calls: 0 };
  return {
    push(given) {
      if (isJsonObject(given) && given.error) throw new StreamError(given.error);
      const event = Event.parse(given);
      const kind = DELTAS.get(event.type);
      if (kind) onDelta({ kind, text: z.string().parse(event.delta) });
      // A model may think again, in silence, after it has finished an item.
      isWriting = kind === "text" || event.type === "response.function_call_arguments.delta";
      streamed.chars += charsIn(event.delta);
      switch (event.type) {
        case "response.output_item.added":
          addItems(streamed, [OutputItem.safeParse(event.item).data ?? []].flat());
          break;
        case "response.output_item.done":
          done.push(OutputItem.parse(event.item));
          addItems(finished, done.slice(-1));
          break;
        case "response.completed":
        case "response.incomplete":
          ending = Ending.parse(event.response);
          addItems(ended, ending.output ?? []);
          break;
        case "response.failed":
          throw new StreamError(Ending.parse(event.response).error ?? "the response failed");
        case "error":
          throw new StreamError(event);
      }
    },
    isWriting: () => isWriting || ending !== undefined,
    size: () => ({
      chars: Math.max(streamed.chars, finished.chars, ended.chars),
      calls: Math.max(streamed.calls, finished.calls, ended.calls),
    }),
    reply() {
      if (!ending) return undefined;
      const { usage, id } = ending;
      // The finished items hold the reasoning to replay. Only the ending holds an item that was cut off.
      const output = [...done, ...(ending.output ?? []).slice(done.length)];
      return {
        ...pack(model, output.flatMap(itemOf)),
        finish: finishOf(ending, output),
        usage: knownCounts({
          inputTokens: usage?.input_tokens,
          outputTokens: usage?.output_tokens,
          cacheReadTokens: usage?.input_tokens_details?.cached_tokens,
          cacheWriteTokens: usage?.input_tokens_details?.cache_write_tokens,
          reasoningTokens: usage?.output_tokens_details?.reasoning_tokens,
          costUsd: billedUsd(usage),
        }),
        response: { id, model: ending.model },
      };
    },
  };
}

function addItems(size: ReplySize, items: OutputItem[]): void {
  size.chars += charsIn(items);
  size.calls += items.filter(({ type }) => type === "function_call").length;
}

function itemOf(item: OutputItem): Item[] {
  const id = item.id ?? undefined;
  if (item.type === "function_call") {
    const call = { providerId: item.call_id ?? "", name: item.name ?? "", arguments: argumentsText(item.arguments) };
    return [{ kind: "call", call, id }];
  }
  if (item.type === "message") {
    const text = (item.content ?? []).map((part) => part.text ?? part.refusal).join("");
    return [{ kind: "text", text, id, phase: Phase.parse(item.phase) }];
  }
  // Nothing is stored at the provider, so reasoning that is only an id could not be found again.
  const isReplayable = item.type === "reasoning" && (item.encrypted_content || item.content?.length);
  return isReplayable ? [{ kind: "reasoning", item }] : [];
}

function finishOf(
  { status, incomplete_details: details }: z.infer<typeof Ending>,
  output: OutputItem[],
): Reply["finish"] {
  const hasRefusal = output.some((item) => item.content?.some((part) => part.refusal));
  if (hasRefusal || details?.reason === "content_filter") return "refusal";
  return status === "incomplete" || details?.reason ? "length" : "stop";
}
