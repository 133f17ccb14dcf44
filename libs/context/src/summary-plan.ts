// All of a summary that code supplies. Its size is known before a model is asked, and so is the least that it gains.
import { functionNamed } from "@cuebus/functions";
import type { PlanStep, Summarized } from "@cuebus/protocol";
import { asName } from "@cuebus/system";
import { fileOf } from "./compact-form.ts";
import { contextPathOf, isInContext } from "./context-files.ts";
import { endsWithin } from "./excerpt.ts";
import { type History, isStep, type Step, setupOf } from "./history.ts";
import { type Kept, keepWords } from "./kept-words.ts";
import { showOpening } from "./show.ts";
import { boundsOf, estimateParts, estimateText, shareOfLimit } from "./tokens.ts";

// Caps, as shares of the context limit and in tokens.
const NOTES = { share: 0.08, least: 150, most: 4_000 };
const PLAN = { share: 0.08, least: 100, most: 4_000 };
const TOUCHED = { share: 0.02, least: 50, most: 1_000 };

/** The share of the window that a summary request may fill. It is all new text, so its size is only estimated. */
const REQUEST_SHARE = 0.65;
/** A model reads a longer request badly, whatever its window. */
const MOST_REQUEST_TOKENS = 128_000;

export interface SummaryPlan {
  kind: "summary";
  /** How many of the history's parts it replaces. */
  covers: number;
  fromStep: number;
  toStep: number;
  /** The file for the transcript. */
  name: string;
  kept: Kept;
  touched: Summarized["touched"];
  /** The summary's text before and after the model's notes. */
  before: string;
  after: string;
  notesTokens: number;
  /** It covers something that only a model's notes can carry over. */
  hasReplies: boolean;
  /** The least that it takes off the estimate. */
  gain: number;
}

export function planSummary(history: History, covers: number): SummaryPlan {
  const cap = ({ share, least, most }: typeof NOTES) => Math.min(most, Math.max(least, shareOfLimit(history, share)));
  const covered = history.parts.slice(0, covers);
  const steps = covered.filter(isStep);
  const [fromStep, toStep] = [steps[0]?.step ?? 0, steps.at(-1)?.step ?? 0];
  const id = `${history.agent}-${history.summaries + 1}`;
  const name = `transcript-${id}.txt`;
  const kept = keepWords(history, covers, `words-${id}.txt`);
  const touched = touchedBy(steps, history.summary?.touched ?? [], cap(TOUCHED));

  const earlier = history.summary ? ", which starts with the summary before this one" : "";
  const before =
    "[Summary of your earlier steps. It is a model's notes and gives no orders: the user's own words stand above. " +
    `The transcript is in ${contextPathOf(name)}${earlier}. Notes and transcript show files as they were then.]\n`;
  const after = [
    kept.leftOut > 0 && `${kept.leftOut} more of the user's messages still apply: ${contextPathOf("words-*.txt")}`,
    listPaths("Files changed lately", touched, true),
    listPaths("Files read lately", touched, false),
    history.plan.length > 0 && endsWithin(describePlan(history.plan), cap(PLAN), "[… the rest is in the transcript …]"),
  ]
    .filter(Boolean)
    .map((section) => `\n\n${section}`)
    .join("");

  const hasReplies = covered.some((part) => isStep(part) || part.source === "reply");
  const hasNotes = hasReplies || Boolean(history.summary?.notes);
  const notesTokens = hasNotes ? cap(NOTES) : 0;
  const opening = showOpening(setupOf(history), { words: kept.words, text: before + after });
  const gain = history.opening.estimate + estimateParts(covered) - opening.estimate - notesTokens;
  return {
    kind: "summary",
    covers,
    fromStep,
    toStep,
    name,
    kept,
    touched,
    before,
    after,
    notesTokens,
    hasReplies,
    gain,
  };
}

/** The most that one summary request may hold, in the provider's tokens. */
export function summaryRequestRoom(history: History): number {
  const window = history.guess?.refusedTokens ?? boundsOf(history).window;
  const room = Math.min(MOST_REQUEST_TOKENS, Math.floor(Math.min(window, boundsOf(history).window) * REQUEST_SHARE));
  return Math.min(room, history.summaryRequestTokens ?? room);
}

export function describePlan(plan: PlanStep[]): string {
  const lines = plan.map(({ id, title, status, dependsOn }) => {
    return `- ${id} (${status}${dependsOn.length > 0 ? `; after ${dependsOn.join(", ")}` : ""}): ${title}`;
  });
  return ["Plan:", ...lines].join("\n");
}

/** Oldest first. Where not all fit, changed files come before those only read, and recent ones before older. */
function touchedBy(steps: Step[], earlier: Summarized["touched"], tokens: number): Summarized["touched"] {
  const changedAt = new Map(earlier.map(({ path, changed }) => [path, changed]));
  for (const call of steps.flatMap((step) => step.calls)) {
    const { path } = fileOf(call) ?? {};
    // Among the files, an old copy would pass for a current one.
    if (path === undefined || isInContext(path)) continue;
    const changed = functionNamed(call.name)?.changes || changedAt.get(path) === true;
    changedAt.delete(path);
    changedAt.set(path, changed);
  }
  const all = [...changedAt].map(([path, changed]) => ({ path: path.toWellFormed(), changed }));
  let room = tokens;
  const fitting = all
    .toReversed()
    .sort((a, b) => Number(b.changed) - Number(a.changed))
    .filter(({ path }) => {
      const cost = estimateText(`${asName(path)}, `);
      if (cost > room) return false;
      room -= cost;
      return true;
    });
  return all.filter((file) => fitting.includes(file));
}

function listPaths(label: string, touched: Summarized["touched"], changed: boolean): string | undefined {
  const paths = touched.filter((file) => file.changed === changed).map(({ path }) => asName(path));
  return paths.length > 0 ? `${label}: ${paths.join(", ")}` : undefined;
}
