// What a provider's refusal of a long prompt teaches.
import type { AgentEntry } from "@cuebus/protocol";
import { type History, setupOf } from "./history.ts";
import { neededReduction } from "./policy.ts";
import { showOpening } from "./show.ts";
import { type SummaryPlan, summaryRequestRoom } from "./summary-plan.ts";
import { boundsOf, estimateHistory, estimateText, scaleOf, sizeOf } from "./tokens.ts";
import { transcriptOf } from "./transcript.ts";

type Overflowed = Extract<AgentEntry, { type: "overflowed" }>;

/** Leaves the history in a state that forces a smaller request. */
export function learnFromOverflow(history: History, entry: Overflowed): void {
  history.wasCut ||= entry.wasCut;
  // No step is asked for while a summary is due, so it was the summary's own request that overflowed.
  const due = neededReduction(history);
  if (due?.kind === "summary") shrinkSummaryRequests(history, due, entry);
  else shrinkPrompt(history, entry);
}

function shrinkPrompt(history: History, { window, promptTokens }: Overflowed): void {
  history.refused = true;
  if (window) history.learnedWindow = window;
  if (promptTokens) history.measured = { tokens: promptTokens, estimate: estimateHistory(history) };
  const refusedTokens = sizeOf(history);
  if (refusedTokens > boundsOf(history).window) return;
  const fixedTokens = sizeOf(history, showOpening(setupOf(history)).estimate);
  history.guess = { refusedTokens, fixedTokens, recovering: true };
}

function shrinkSummaryRequests(history: History, { covers, notesTokens }: SummaryPlan, { window }: Overflowed): void {
  const wanted = (estimateText(transcriptOf(history.parts.slice(0, covers))) + notesTokens) * scaleOf(history);
  const refusedTokens = Math.min(summaryRequestRoom(history), wanted);
  if (window) history.learnedWindow = window;
  if (summaryRequestRoom(history) >= refusedTokens) history.summaryRequestTokens = Math.floor(refusedTokens / 2);
}

/** A provider that takes what it once refused has shown the guess to be wrong. */
export function learnFromReply(history: History): void {
  const { guess } = history;
  history.refused = false;
  history.guess = guess && sizeOf(history) < guess.refusedTokens ? { ...guess, recovering: false } : undefined;
}
