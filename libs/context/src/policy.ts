// When to reduce, and how far. Every reduction lowers the estimate, so asking again and again comes to an end.
import { functionNamed, OFFLOAD_CHARS } from "@cuebus/functions";
import { fileOf } from "./compact-form.ts";
import { type Compaction, compact, gainOf, isWhole, olderSteps, recentStart } from "./compaction.ts";
import { type History, isStep, type Step, setupOf } from "./history.ts";
import { cacheRatesOf } from "./prices.ts";
import { showOpening } from "./show.ts";
import { planSummary, type SummaryPlan } from "./summary-plan.ts";
import { boundsOf, estimateHistory, estimateParts, sizeOf, sum } from "./tokens.ts";
import { HOW_TO_RAISE_WINDOW } from "./truncation.ts";

export type Reduction = Compaction | SummaryPlan | { kind: "impossible"; text: string };

/** A compaction at the limit gains enough if it leaves the prompt within this share of the limit. */
const ENOUGH_SHARE = 0.8;
/** Short of the ceiling, a smaller gain than this share of the prompt is not worth a broken prefix. */
const LEAST_GAIN_SHARE = 0.1;
/** Keeps a model whose cache saves little from rewriting its prompt, and losing its reasoning, at every step. */
const LEAST_ECONOMY_GAIN = 500;
/** Up to this share of the limit, no saving is worth the step in which a model reads again what it is editing. */
const EDITING_SHARE = 0.5;
/** With less room than this beside the functions and the instructions, an agent would forget each step as it took the next. */
const LEAST_ROOM = 1_000;

/** What to do before the next model call, once all calls have their results. Journal it, and ask again. */
export function nextReduction(history: History, now: number): Reduction | undefined {
  const needed = neededReduction(history);
  if (needed || setupOf(history).compaction !== "economy") return needed;
  const steps = olderSteps(history);
  const gain = sum(steps, gainOf);
  if (gain < LEAST_ECONOMY_GAIN) return undefined;
  const trigger = isCold(history, now) ? "cold_cache" : "economy";
  const isDue = trigger === "cold_cache" || (!history.freshFork && hasPaidForRewrite(history, gain));
  return isDue && !isEditingFrom(history, steps) ? compact(history, steps, trigger) : undefined;
}

/** Whether these steps have the last read of a file that a recent step has changed. */
function isEditingFrom(history: History, older: Step[]): boolean {
  if (sizeOf(history) > boundsOf(history).limit * EDITING_SHARE) return false;
  const recent = history.parts.slice(recentStart(history)).filter(isStep);
  const edited = filesOf(recent, { changes: true }).difference(filesOf(recent, { changes: false }));
  return !edited.isDisjointFrom(filesOf(older, { changes: false }));
}

function filesOf(steps: Step[], { changes }: { changes: boolean }): Set<string> {
  const calls = steps.flatMap((step) => step.calls).filter(({ name }) => functionNamed(name)?.changes === changes);
  return new Set(calls.flatMap((call) => fileOf(call) ?? []).map(({ path }) => path.replace(/^\.\//, "")));
}

/** The reduction that the prompt's size calls for, whatever the time and the prices. */
export function neededReduction(history: History): Reduction | undefined {
  const { limit, ceiling } = boundsOf(history);
  const size = sizeOf(history);
  if (history.wasCut && ceiling < showOpening(setupOf(history)).estimate + LEAST_ROOM) return tooSmall(history);
  if (size > ceiling || history.refused) return atLimit(history) ?? atCeiling(history) ?? impossibility(history);
  // A fork's first request is the one that reads its parent's cache.
  const keepsPrefix = history.freshFork && !history.setupChanged;
  return size > limit && !keepsPrefix ? atLimit(history) : undefined;
}

function isCold(history: History, now: number): boolean {
  const { cacheTtlMs = Number.POSITIVE_INFINITY } = setupOf(history).model;
  return history.setupChanged || now - (history.lastAskedAt ?? now) > cacheTtlMs;
}

/** Rent or buy: carrying the older steps has cost as much as writing all that follows them to the cache again. */
function hasPaidForRewrite(history: History, gain: number): boolean {
  const { read, write } = cacheRatesOf(setupOf(history).model);
  // The newest step is written to the cache either way.
  const cached = history.parts.slice(history.parts.findIndex(isWhole), history.parts.findLastIndex(isStep));
  return history.carried * read >= (estimateParts(cached) - gain) * (write - read);
}

/** Reduces only what is older than the recent steps. */
function atLimit(history: History): Compaction | SummaryPlan | undefined {
  const older = olderSteps(history);
  const olderHalf = older.slice(0, Math.ceil(history.parts.filter(isWhole).length / 2));
  const choices = setupOf(history).compaction === "threshold" ? [olderHalf, older] : [older];
  const enough = choices.find((steps) => sizeWithout(history, steps) <= boundsOf(history).limit * ENOUGH_SHARE);
  if (enough) return compact(history, enough, "threshold");

  const leastGain = estimateHistory(history) * LEAST_GAIN_SHARE;
  const compactionGain = sum(older, gainOf);
  const summary = planSummary(history, recentStart(history));
  if (summary.gain >= compactionGain + leastGain) return summary;
  return compactionGain >= leastGain ? compact(history, older, "threshold") : undefined;
}

/** The window overrides the protection of recent steps. The results that the model has yet to see go last. */
function atCeiling(history: History): Compaction | SummaryPlan | undefined {
  const { limit, ceiling } = boundsOf(history);
  const newest = history.parts.findLastIndex(isStep);
  const seen = history.parts.slice(0, Math.max(0, newest)).filter(isWhole);
  const fewest = seen.findIndex((_, index) => sizeWithout(history, seen.slice(0, index + 1)) <= limit);
  const gainful = (plan: SummaryPlan) => (plan.gain > 0 ? plan : undefined);
  const earlier = compact(history, fewest < 0 ? seen : seen.slice(0, fewest + 1), "window");
  if (earlier) return earlier;

  const summary = planSummary(history, Math.max(0, newest));
  if (summary.gain > 0 && sizeOf(history, estimateHistory(history) - summary.gain) <= ceiling) return summary;
  return compactNewest(history) ?? gainful(summary) ?? gainful(planSummary(history, history.parts.length));
}

/** Keeps as much of each output as fits. */
function compactNewest(history: History): Compaction | undefined {
  const steps = history.parts.filter(isWhole);
  for (let kept = OFFLOAD_CHARS; kept >= 100; kept = Math.floor(kept / 2)) {
    const compaction = compact(history, steps, "window", kept);
    if (compaction && compaction.entry.tokensAfter <= boundsOf(history).ceiling) return compaction;
  }
  return compact(history, steps, "window");
}

/** A prompt that is merely close to the window, or over a guessed one, is left for the provider to judge. */
function impossibility(history: History): Reduction | undefined {
  const size = sizeOf(history);
  const { name } = setupOf(history).model;
  const { window } = boundsOf(history);
  if (!history.refused && size <= window) return undefined;
  if (history.wasCut) return tooSmall(history);
  const problem = history.refused ? "the provider refuses it as too long" : `the window holds ${window}`;
  const text =
    `The prompt does not fit the model ${name}. With all else removed, the functions, the instructions and the ` +
    `task take about ${size} tokens, and ${problem}. Use a model with a larger window, or shorter instructions.`;
  return { kind: "impossible", text };
}

function tooSmall(history: History): Reduction {
  const text =
    `The server of ${setupOf(history).model.name} cuts prompts to about ${boundsOf(history).window} tokens, which is ` +
    `too few for this task. ${HOW_TO_RAISE_WINDOW}`;
  return { kind: "impossible", text };
}

const sizeWithout = (history: History, steps: Step[]): number =>
  sizeOf(history, estimateHistory(history) - sum(steps, gainOf));
