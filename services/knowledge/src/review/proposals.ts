// A reviewer's reply as proposals.
import {
  draftOf,
  type Grounds,
  gistOf,
  MAX_PROPOSALS,
  mintMemoryId,
  type Proposal,
  restsOnUsedWords,
  type Wording,
} from "@cuebus/memory";
import { z } from "zod";

const Optional = z.string().catch("");
/** A server that does not enforce the schema may leave out, or give null for, what is empty. */
const LenientReply = z.object({
  memories: z.array(z.object({ text: z.string(), quote: Optional, applies_when: Optional, replaces: Optional })),
});

/** Undefined if the reply is not in the form that was asked for. */
export function proposalsOf(reply: string, grounds: Grounds): Proposal[] | undefined {
  const taken = new Set(grounds.known.map(wholeGistOf));
  return parse(reply)
    ?.memories.slice(0, MAX_PROPOSALS)
    .flatMap((item, index): Proposal[] => {
      const draft = draftOf({ ...item, appliesWhen: item.applies_when }, grounds);
      if (typeof draft === "string" || taken.has(wholeGistOf(draft)) || restsOnUsedWords(draft, grounds)) return [];
      taken.add(wholeGistOf(draft));
      return [{ id: mintMemoryId("review", grounds.task, String(index)), ...draft }];
    });
}

const wholeGistOf = ({ text, appliesWhen }: Wording): string => [text, appliesWhen].map(gistOf).join("\n");

function parse(reply: string): z.infer<typeof LenientReply> | undefined {
  try {
    return LenientReply.parse(JSON.parse(reply));
  } catch {
    return undefined;
  }
}
