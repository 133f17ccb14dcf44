// Where one agent's tokens and money went, from its journal alone.
import {
  type AgentEntry,
  type Compacted,
  type FellBack,
  fullNameOf,
  isSameModel,
  type Mended,
  type ModelSpec,
  type Replied,
  type Summarized,
  type Usage,
} from "@cuebus/protocol";
import type { Explanation, Miss, Saving } from "./explanation.ts";
import { applyEntry } from "./fold.ts";
import { emptyHistory, type History, isStep, messageCount, setupOf } from "./history.ts";
import { missOf, type Previous } from "./miss.ts";
import { projectInstructionsOf } from "./project-instructions.ts";
import { addKnown, savedByCaching, savedByRemoval } from "./savings.ts";
import { instructionCount } from "./show.ts";

export interface TimedEntry {
  entry: AgentEntry;
  /** When it was journaled, in milliseconds since 1970. */
  at: number;
  /** It is from a journal that this agent forked, and is reported there. */
  inherited: boolean;
}

const USAGE_FIELDS = [
  "inputTokens",
  "outputTokens",
  "cacheReadTokens",
  "cacheWriteTokens",
  "reasoningTokens",
  "costUsd",
] as const;

export interface Explaining {
  add(timed: TimedEntry): void;
  /** Of the entries so far. */
  explanation(): Explanation;
}

export function explain(entries: Iterable<TimedEntry>): Explanation {
  const { add, explanation } = startExplaining();
  for (const timed of entries) add(timed);
  return explanation();
}

/** For a journal that goes on. It keeps the agent's history, and none of the entries. */
export function startExplaining(): Explaining {
  const history = emptyHistory();
  const report: Pick<Explanation, "steps" | "sideCalls" | "reductions" | "recoveries"> = {
    steps: [],
    sideCalls: [],
    reductions: [],
    recoveries: [],
  };
  const byCaching: Saving[] = [];
  const byCompaction: Saving[] = [];
  const costs: (number | undefined)[] = [];
  let previous: Previous | undefined;
  let removed = 0;
  let lastAt = 0;

  function reportStep({ step, usage }: Replied, at: number, model: ModelSpec, miss: Miss | undefined): void {
    report.steps.push({ step, at, model: fullNameOf(model), usage, miss });
    byCaching.push(savedByCaching(model, usage));
    byCompaction.push(savedByRemoval(model, usage, removed, miss));
  }

  function add({ entry, at, inherited }: TimedEntry): void {
    const afterStep = history.lastStep;
    const before = history.setup;
    if (!inherited && (entry.type === "replied" || entry.type === "consulted"))
      costs.push(entry.usage.costUsd ?? entry.assumedUsd);
    if (entry.type === "replied") {
      if (!inherited) reportStep(entry, at, setupOf(history).model, missOf(history, entry, previous));
      previous = { tokens: entry.usage.inputTokens, askedAt: entry.askedAt, removed: 0 };
    } else if (entry.type === "consulted" && !inherited) {
      const { purpose, usage } = entry;
      report.sideCalls.push({ purpose, at, afterStep, usage });
      byCaching.push(savedByCaching(setupOf(history).model, usage));
      if (purpose === "summary") byCompaction.push({ tokens: 0, usd: usage.costUsd && -usage.costUsd });
    } else if (entry.type === "compacted" || entry.type === "summarized") {
      const { fromStep, toStep, location, tokensBefore, tokensAfter } = entry;
      const what =
        entry.type === "compacted"
          ? { kind: "compaction" as const, trigger: entry.trigger }
          : { kind: "summary" as const };
      const facts = { at, afterStep, fromStep, toStep, location, tokensBefore, tokensAfter };
      if (!inherited) report.reductions.push({ ...what, ...facts });
      removed += tokensBefore - tokensAfter;
      if (previous) noteReduction(previous, history, entry);
    } else if (entry.type === "mended" || entry.type === "fell_back") {
      if (!inherited) report.recoveries.push({ entry, at, afterStep });
      if (previous) noteRecovery(previous, entry);
    }
    applyEntry(history, entry);
    if (entry.type === "started" && previous) {
      // A child's history ends where its parent made one more request.
      if (entry.parent) previous = { ...previous, askedAt: lastAt, paidByParent: true };
      const cause = before && isSameModel(before.model, setupOf(history).model) ? "setup_changed" : "model_changed";
      const isProjects = before && projectInstructionsOf(before) !== projectInstructionsOf(setupOf(history));
      const isAgents =
        (before?.writtenFor ?? setupOf(history).writtenFor) && before?.system !== setupOf(history).system;
      const what = isAgents ? "The agent's" : isProjects && "The project's";
      const text = cause === "setup_changed" && what ? `${what} instructions changed.` : undefined;
      if (history.setupChanged && (entry.setup || entry.forgotten))
        previous = { ...previous, planned: { cause, intact: 0, text }, paidByParent: false };
    }
    lastAt = at;
  }

  function explanation(): Explanation {
    const calls = [...report.steps, ...report.sideCalls];
    const total: Usage = {};
    for (const field of USAGE_FIELDS) total[field] = addKnown(calls.map(({ usage }) => usage[field]));
    const savings = { savedByCaching: addSavings(byCaching), savedByCompaction: addSavings(byCompaction) };
    const lists = {
      steps: [...report.steps],
      sideCalls: [...report.sideCalls],
      reductions: [...report.reductions],
      recoveries: [...report.recoveries],
    };
    return { ...lists, ...savings, total, assumedUsd: total.costUsd === undefined ? addKnown(costs) : undefined };
  }

  return { add, explanation };
}

/** Of several breaks before one request, the one that reaches furthest back is the cause. */
function noteReduction(previous: Previous, history: History, entry: Compacted | Summarized): void {
  const firstPart = history.parts.findIndex((part) => isStep(part) && part.step >= entry.fromStep);
  const planned =
    entry.type === "compacted"
      ? { cause: "compaction" as const, intact: messageCount(history, firstPart) }
      : { cause: "summary" as const, intact: instructionCount(history) };
  if (!previous.planned || planned.intact < previous.planned.intact) previous.planned = planned;
  previous.paidByParent = false;
  previous.removed += entry.tokensBefore - entry.tokensAfter;
}

function noteRecovery(previous: Previous, entry: Mended | FellBack): void {
  if (entry.type === "fell_back")
    previous.planned = { cause: "fallback", intact: 0, text: `${entry.to} took over from ${entry.from}.` };
  else if (!entry.movesPrefix) return;
  else if (previous.planned?.intact !== 0) previous.planned = { cause: "mend", intact: 1, text: entry.text };
  previous.paidByParent = false;
}

const addSavings = (savings: Saving[]): Saving => ({
  tokens: addKnown(savings.map(({ tokens }) => tokens)),
  usd: addKnown(savings.map(({ usd }) => usd)),
});
