// Responses and Messages want a reply back as the ordered items that it came in. Its text and calls are journaled
// already, so `native` holds only the reasoning, and where each piece of text and each call stood.
import type { ModelCall, ModelSpec, Reply } from "@cuebus/protocol";
import { z } from "zod";
import { type AssistantMessage, claimId, isBlank } from "./history.ts";
import { fromNative, toNative } from "./native.ts";

const Reasoning = z.record(z.string(), z.unknown());
const id = z.string().optional();
export const Phase = z.enum(["commentary", "final_answer"]).optional().catch(undefined);

const Layout = z.array(
  z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("reasoning"), item: Reasoning }),
    z.object({ kind: z.literal("text"), length: z.int(), id, phase: Phase }),
    z.object({ kind: z.literal("call"), id }),
  ]),
);
type Layout = z.infer<typeof Layout>;

export type Item =
  | { kind: "reasoning"; item: z.infer<typeof Reasoning> }
  | { kind: "text"; text: string; id?: string; phase?: z.infer<typeof Phase> }
  | { kind: "call"; call: ModelCall; id?: string };

const SEPARATOR = "\n\n";

export function pack(model: ModelSpec, given: Item[]): Pick<Reply, "text" | "calls" | "native"> {
  // Providers refuse blank text, and reasoning that nothing follows, as in a reply that was cut off.
  const spoken = given.filter((item) => item.kind !== "text" || !isBlank(item.text));
  const items = spoken.slice(0, spoken.findLastIndex((item) => item.kind !== "reasoning") + 1);
  const texts: string[] = [];
  const calls: ModelCall[] = [];
  const callIds = new Set<string>();
  // An item's id is taken only together with the reasoning that led to it.
  const keepsIds = items.some((item) => item.kind === "reasoning");
  const layout = items.map((item): Layout[number] => {
    if (item.kind === "reasoning") return item;
    const id = keepsIds ? item.id : undefined;
    if (item.kind === "call") {
      calls.push({ ...item.call, providerId: claimId(item.call.providerId, callIds) });
      return { kind: "call", id };
    }
    texts.push(item.text);
    return { kind: "text", length: item.text.length, id, phase: item.phase };
  });
  const isPlain = items.every(
    (item, index) => item.kind === "call" || (item.kind === "text" && index === 0 && !item.phase),
  );
  return { text: texts.join(SEPARATOR), calls, ...(!isPlain && { native: toNative(model, layout) }) };
}

/** The items of a past reply: as they came if that is still true, and otherwise its text, then its calls. */
export function unpack(model: ModelSpec, message: AssistantMessage): Item[] {
  const layout = fromNative(model, message, Layout);
  const verbatim = layout && !message.stale && restore(layout, message);
  if (verbatim) return verbatim;
  const calls = message.calls.map((call): Item => ({ kind: "call", call }));
  if (isBlank(message.text)) return calls;
  const phase = layout?.findLast((entry) => entry.kind === "text")?.phase;
  return [{ kind: "text", text: message.text, phase }, ...calls];
}

function restore(layout: Layout, { text, calls }: AssistantMessage): Item[] | undefined {
  const items: Item[] = [];
  let start = 0;
  let callCount = 0;
  for (const entry of layout) {
    if (entry.kind === "reasoning") items.push(entry);
    else if (entry.kind === "text") {
      items.push({ kind: "text", text: text.slice(start, start + entry.length), id: entry.id, phase: entry.phase });
      start += entry.length + SEPARATOR.length;
    } else {
      const call = calls[callCount++];
      if (call) items.push({ kind: "call", call, id: entry.id });
    }
  }
  return callCount === calls.length && Math.max(0, start - SEPARATOR.length) === text.length ? items : undefined;
}
