// A model's reply as proposals. Nothing that it says of the conversation or of other memories is taken on trust.
import {
  MAX_CONDITION_CHARS,
  MAX_MEMORY_CHARS,
  type Memory,
  mintMemoryId,
  oneLine,
  type Proposal,
  type Wording,
} from "@cuebus/memory";
import { headOf, normalized, tailOf } from "@cuebus/system";
import { z } from "zod";
import type { Conversation } from "./conversation.ts";

const MAX_PROPOSALS = 10;
const MAX_QUOTE_CHARS = 1_000;
const LEAST_PART_BYTES = 5;
/** Of each end of a turn. The reviewer was shown less. */
const SEARCHED_CHARS = 32_000;
const OMISSION = /\.{3}|…/;

const Optional = z.string().catch("");
/** A server that does not enforce the schema may leave out, or give null for, what is empty. */
const LenientReply = z.object({
  memories: z.array(z.object({ text: z.string(), quote: Optional, applies_when: Optional, replaces: Optional })),
});

export interface Reviewed extends Pick<Conversation, "user" | "said"> {
  task: string;
  /** Pending ones too. */
  known: Memory[];
}

/** Undefined if the reply is not in the form that was asked for. */
export function proposalsOf(reply: string, { task, user, said, known }: Reviewed): Proposal[] | undefined {
  const proposed = parse(reply)?.memories.slice(0, MAX_PROPOSALS);
  if (!proposed) return undefined;
  const ownWords = said.flatMap(({ speaker, text }) => (speaker === "person" ? bare(endsOf(text)) : []));
  const taken = new Set(known.map(gistOf));
  return proposed.flatMap((item, index): Proposal[] => {
    const text = headOf(oneLine(item.text), MAX_MEMORY_CHARS);
    const appliesWhen = headOf(oneLine(item.applies_when), MAX_CONDITION_CHARS);
    const gist = gistOf({ text, appliesWhen });
    if (!text || taken.has(gist)) return [];
    taken.add(gist);
    // One user's words must not take a memory away from the whole tenant.
    const old = known.find((memory) => memory.id === item.replaces.trim() && memory.user === user);
    const quote = headOf(oneLine(item.quote), MAX_QUOTE_CHARS);
    const basis = { task, quote, quoteFound: ownWords.some((words) => holds(words, quote)) };
    const replaces = old ? [old.id, ...old.replaces.filter((id) => known.some((memory) => memory.id === id))] : [];
    return [{ id: mintMemoryId("review", task, String(index)), text, appliesWhen, user, basis, replaces }];
  });
}

function parse(reply: string): z.infer<typeof LenientReply> | undefined {
  try {
    return LenientReply.parse(JSON.parse(reply));
  } catch {
    return undefined;
  }
}

const endsOf = (text: string): string =>
  text.length > 2 * SEARCHED_CHARS ? headOf(text, SEARCHED_CHARS) + tailOf(text, SEARCHED_CHARS) : text;

/** A quote may leave words out, if it says so and keeps the order. */
function holds(words: string, quote: string): boolean {
  const parts = quote.split(OMISSION).map(bare).filter(Boolean);
  let from = 0;
  for (const part of parts) {
    const at = words.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  // A few letters are found in any text.
  return parts.length > 0 && (parts[0] === words || parts.every((part) => Buffer.byteLength(part) >= LEAST_PART_BYTES));
}

function gistOf({ text, appliesWhen }: Wording): string {
  return [text, appliesWhen].map((words) => words.toLowerCase().replace(/[.。]$/, "")).join("\n");
}

/** Models copy words faithfully, and capitals, spaces and quotation marks less so. */
function bare(text: string): string {
  return normalized(text, "NFKC")
    .toLowerCase()
    .replace(/[\s\p{P}`]+/gu, "");
}
