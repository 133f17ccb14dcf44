// Cutting text to a number of estimated tokens, never inside a character.
import { headOf, tailOf } from "@cuebus/system";
import { estimateText } from "./tokens.ts";

function within(cut: (text: string, length: number) => string, text: string, tokens: number): string {
  let kept = cut(text, Math.floor(tokens * 4));
  while (kept && estimateText(kept) > tokens) kept = cut(kept, Math.floor((kept.length * tokens) / estimateText(kept)));
  return kept;
}

export const headWithin = (text: string, tokens: number): string => within(headOf, text, tokens);

export const tailWithin = (text: string, tokens: number): string => within(tailOf, text, tokens);

/** The text itself if it fits, else its start and end around `gap`. */
export function endsWithin(text: string, tokens: number, gap: string): string {
  if (estimateText(text) <= tokens) return text;
  const each = Math.max(0, Math.floor((tokens - estimateText(`\n${gap}\n`)) / 2));
  return `${headWithin(text, each)}\n${gap}\n${tailWithin(text, each)}`;
}
