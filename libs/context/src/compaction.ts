// Which steps may be compacted, and what that gains.
import type { Compacted, ContextFile } from "@cuebus/protocol";
import { compactStep } from "./compact-form.ts";
import { contextPathOf } from "./context-files.ts";
import { type History, isStep, type Part, type Step, setupOf } from "./history.ts";
import { showStep } from "./show.ts";
import { boundsOf, estimateHistory, scaleOf, sizeOf, sum } from "./tokens.ts";

const RECENT_STEPS = 10;
const RECENT_TOKENS = 12_000;
const RECENT_SHARE = 0.25;

export interface Compaction {
  kind: "compact";
  entry: Compacted;
  files: ContextFile[];
}

/** Keyed by a step's messages, which are replaced whenever the step changes. */
const gains = new WeakMap<Step["messages"], number>();

/** What compacting a step takes off the estimate. */
export function gainOf(step: Step): number {
  const gain = gains.get(step.messages) ?? step.estimate - estimateCompact(step, compactStep(step).form);
  gains.set(step.messages, gain);
  return gain;
}

const estimateCompact = (step: Step, form: Step["form"]): number => showStep({ ...step, form, stale: true }).estimate;

/** Whether a reduction makes the reasoning of all later steps stale. It does for Claude, and in every task of 0.1.0. */
export const bindsReasoning = (history: History): boolean => !setupOf(history).model.rules?.keepsReasoning;

export const isWhole = (part: Part): part is Step => isStep(part) && !part.form;

/** Steps are compacted oldest first, so no whole one comes before this index. */
export const compactedEnd = ({ parts }: History): number =>
  parts.findLastIndex((part) => isStep(part) && part.form) + 1;

/** The index of the first recent part. Only the window may reduce those, so that the model has true examples to follow. */
export function recentStart(history: History): number {
  const wanted = Math.min(RECENT_TOKENS, boundsOf(history).limit * RECENT_SHARE) / scaleOf(history);
  let steps = 0;
  let estimate = 0;
  let start = history.parts.length;
  for (let part = history.parts[start - 1]; part; part = history.parts[start - 1]) {
    if (isStep(part)) {
      if (steps >= RECENT_STEPS && estimate >= wanted) break;
      steps++;
      estimate += part.estimate;
    }
    start--;
  }
  return start;
}

/** The whole steps that are not among the recent ones. */
export function olderSteps(history: History): Step[] {
  return history.parts.slice(compactedEnd(history), recentStart(history)).filter(isWhole);
}

/** `steps` are the oldest whole ones. Nothing if their compact forms are no smaller. */
export function compact(
  history: History,
  steps: Step[],
  trigger: Compacted["trigger"],
  keptOfOutputs = 0,
): Compaction | undefined {
  const [first, last] = [steps[0], steps.at(-1)];
  const compacts = steps.map((step) => ({ step, ...compactStep(step, step === last ? keptOfOutputs : 0) }));
  const gain = sum(compacts, ({ step, form }) => step.estimate - estimateCompact(step, form));
  if (!first || !last || gain <= 0) return undefined;
  const forms = compacts
    .map(({ form }) => form)
    .filter((form) => form.text || form.calls.some((call) => call.arguments || call.result));
  const staleReasoning = sum(history.parts.slice(history.parts.indexOf(last) + 1).filter(isStep), (step) =>
    step.native === undefined || step.stale || !bindsReasoning(history) ? 0 : step.reasoningTokens,
  );
  const entry: Compacted = {
    type: "compacted",
    trigger,
    forms,
    fromStep: first.step,
    toStep: last.step,
    location: contextPathOf("*.txt"),
    tokensBefore: sizeOf(history),
    tokensAfter: sizeOf(history, estimateHistory(history) - gain - staleReasoning),
  };
  return { kind: "compact", entry, files: compacts.flatMap(({ files }) => files) };
}
