import type { Prompt } from "@cuebus/protocol";
import { type History, setupOf } from "./history.ts";
import { instructionCount } from "./show.ts";

/** Providers refuse or ignore more. */
const MAX_BREAKPOINTS = 4;

/** The next request. Its messages are shared with the history and must not be changed. */
export function buildPrompt(history: History): Prompt {
  const { functions, cacheKey } = setupOf(history);
  const messages = [...history.opening.messages];
  for (const part of history.parts) for (const message of part.messages) messages.push(message);
  for (const end of breakpointsOf(history, messages.length)) {
    const message = messages[end - 1];
    if (message) messages[end - 1] = { ...message, breakpoint: true };
  }
  return { functions, messages, cacheKey };
}

/**
 * Providers look only a few messages back from a mark. So `resume` repeats an earlier request's mark where this one
 * would not find it: before the steps that were just compacted, or before a reply with many calls.
 */
function breakpointsOf(history: History, tail: number): number[] {
  const { marks } = history;
  const instructions = Array.from({ length: instructionCount(history) }, (_, index) => index + 1);
  const byWorth = [tail, marks.resume, marks.compacted, marks.fork, ...instructions];
  return [...new Set(byWorth.filter((end) => end !== undefined))].slice(0, MAX_BREAKPOINTS);
}
