// What a provider's refusal of a long prompt teaches.
import type { AgentEntry } from "@cuebus/protocol";
import type { History } from "./history.ts";
import { neededReduction } from "./policy.ts";
import { summaryRequestRoom } from "./summary-plan.ts";
import { boundsOf, estimateHistory, estimateText, scaleOf, sizeOf } from "./tokens.ts";
import { transcriptOf } from "./transcript.ts";

type Overflowed = Extract<AgentEntry, { type: "overflowed" }>;

/** Without figures from the provider, the window is taken to be this share of what it refused. */
const GUESSED_WINDOW_SHARE = 0.85;
/** Given only the window, the prompt is taken to exceed it by this factor. */
const GUESSED_EXCESS = 1.1;

/** Leaves the history in a state that forces a smaller request. */
export function learnFromOverflow(history: History, { window, promptTokens }: Overflowed): void {
  // No step is asked for while a summary is due, so it was the summary's own request that overflowed.
  const due = neededReduction(history);
  if (due?.kind === "summary") {
    const transcript = estimateText(transcriptOf(history.parts.slice(0, due.covers))) * scaleOf(history);
    history.summaryRequestTokens = Math.floor(Math.min(summaryRequestRoom(history), transcript * 2) / 2);
    if (window) history.learnedWindow = Math.min(window, boundsOf(history).window);
    return;
  }
  const estimate = estimateHistory(history);
  history.refused = true;
  if (window) history.learnedWindow = window;
  if (promptTokens) history.measured = { tokens: promptTokens, estimate };
  if (sizeOf(history) > boundsOf(history).window) return;
  if (window && !promptTokens) history.measured = { tokens: Math.ceil(window * GUESSED_EXCESS), estimate };
  else history.learnedWindow = Math.ceil(sizeOf(history) * GUESSED_WINDOW_SHARE);
}
