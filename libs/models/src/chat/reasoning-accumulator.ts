// Chat Completions has no field for reasoning, so each server has made up its own.
import { z } from "zod";
import type { ChatNative } from "./request.ts";

const Entry = z.record(z.string(), z.unknown());
type Entry = z.infer<typeof Entry>;

const Text = z.object({ text: z.string().optional() });
/** Mistral's reasoning is a kind of part. */
const Part = Text.extend({ thinking: z.array(Text).optional().catch(undefined) });

export const ReasoningFields = z.object({
  content: z.union([z.string(), z.array(Part)]).nullish(),
  reasoning_content: z.string().nullish(),
  reasoning: z.string().nullish(),
  /** OpenRouter */
  reasoning_details: z.array(Entry).nullish(),
  /** LiteLLM */
  thinking_blocks: z.array(Entry).nullish(),
});

/** The field that grows, by the entry's type. */
const TEXT_FIELDS = new Map<unknown, string>([
  ["reasoning.text", "text"],
  ["reasoning.summary", "summary"],
  ["thinking", "thinking"],
]);

export class ReasoningAccumulator {
  readonly #texts: Pick<ChatNative, "reasoning_content" | "reasoning" | "thinking"> = {};
  readonly #details: Entry[] = [];
  readonly #blocks: Entry[] = [];

  /** Gives the text that the delta adds. */
  add(delta: z.infer<typeof ReasoningFields>): string {
    for (const detail of delta.reasoning_details ?? []) addEntry(this.#details, detail);
    for (const block of delta.thinking_blocks ?? []) addEntry(this.#blocks, block);
    const parts = Array.isArray(delta.content) ? delta.content.flatMap((part) => part.thinking ?? []) : [];
    const thinking = parts.map((part) => part.text).join("") || undefined;
    // Servers that are changing the field's name send the same text under both.
    const field =
      typeof delta.reasoning_content === "string" ? "reasoning_content" : thinking ? "thinking" : "reasoning";
    const thought = field === "thinking" ? thinking : delta[field];
    if (typeof thought === "string") this.#texts[field] = (this.#texts[field] ?? "") + thought;
    return thought ?? "";
  }

  /** What must be replayed. Where the same reasoning came signed and as plain text, the signed form is enough. */
  native(): ChatNative {
    const { reasoning, reasoning_content, thinking } = this.#texts;
    const details = this.#details;
    // Claude refuses a block that was cut off before its signature.
    const blocks = this.#blocks.filter((block) => block.signature || block.data);
    return {
      ...(reasoning_content !== undefined && blocks.length === 0 && { reasoning_content }),
      ...(details.length > 0 ? { reasoning_details: details } : reasoning && { reasoning }),
      ...(blocks.length > 0 && { thinking_blocks: blocks }),
      ...(thinking && { thinking }),
    };
  }
}

/** One block of reasoning is streamed as many entries, and its signature fits only the whole. */
function addEntry(entries: Entry[], next: Entry): void {
  const last = entries.at(-1);
  const field = TEXT_FIELDS.get(next.type);
  if (!field || !last || last.type !== next.type || last.index !== next.index || last.signature) {
    entries.push(next);
    return;
  }
  // Some versions of LiteLLM repeat the whole text beside the signature.
  const added = next.signature && next[field] === last[field] ? "" : next[field];
  const filled = Object.entries(next).filter(([, value]) => value);
  Object.assign(last, Object.fromEntries(filled), { [field]: `${last[field] ?? ""}${added ?? ""}` });
}
