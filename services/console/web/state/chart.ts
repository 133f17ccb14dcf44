// One agent's prompt sizes, and how they become columns and marks.
import type { ExplainPage, Usage } from "../api/json.ts";
import type { AgentNode } from "./activity.ts";
import { dollars, whole } from "./format.ts";
import { describeReduction } from "./notes.ts";

export interface ChartStep {
  step: number;
  cached: number;
  fresh: number;
  /** The whole prompt, if the provider does not say how much of it was cached. That is no miss. */
  uncounted: number;
  usage: Usage;
  /** Why the cache served less than it might have. */
  miss?: string;
}

/** What a column is made of, from the bottom up, with each part's name. */
export const PARTS = { cached: "cached", fresh: "fresh", uncounted: "cache not reported" } as const;

export const MARK_KINDS = ["compaction", "summary", "fork", "takeover"] as const;

export interface Mark {
  kind: (typeof MARK_KINDS)[number];
  afterStep: number;
  text: string;
}

export interface Series {
  steps: ChartStep[];
  marks: Mark[];
  agent: ExplainPage["agent"];
}

export const NO_SERIES: Series = { steps: [], marks: [], agent: undefined };

export const lastStepOf = (series: Series): number => series.steps.at(-1)?.step ?? 0;

/** Adds the pages that follow its last step. They repeat the marks that lie after that step. */
export function extendSeries(series: Series, pages: ExplainPage[]): Series {
  const last = lastStepOf(series);
  const steps = pages.flatMap((page) => page.steps ?? []);
  const marks = pages.flatMap(marksOf).filter((mark) => mark.afterStep >= last);
  return {
    agent: pages.at(-1)?.agent,
    marks: [...series.marks.filter((mark) => mark.afterStep < last), ...marks],
    steps: series.steps.concat(
      steps.map(({ step = 0, usage = {}, miss }) => {
        const [input, cached] = [Number(usage.inputTokens ?? 0), Number(usage.cacheReadTokens ?? 0)];
        const uncounted = usage.cacheReadTokens === undefined ? input : 0;
        return { step, usage, cached, uncounted, fresh: Math.max(0, input - cached - uncounted), miss: miss?.text };
      }),
    ),
  };
}

function marksOf({ reductions = [], takeovers = [] }: ExplainPage): Mark[] {
  return [
    ...reductions.map(({ reduced = {}, afterStep = 0 }): Mark => {
      const kind = reduced.kind === "REDUCTION_KIND_SUMMARY" ? "summary" : "compaction";
      return { kind, afterStep, text: describeReduction(reduced) };
    }),
    ...takeovers.map(({ afterStep = 0, handedOver }): Mark => {
      const text = handedOver ? "Handed over to another worker" : "Taken over from a worker that was lost";
      return { kind: "takeover", afterStep, text };
    }),
  ];
}

/** A step's figures in words. */
export function readingOf({ usage, cached, fresh }: ChartStep): string {
  const cost = usage.costUsd === undefined ? "" : ` · ${dollars(usage.costUsd)}`;
  if (usage.inputTokens === undefined) return `No token count${cost}`;
  const split =
    usage.cacheReadTokens === undefined ? ", no cache count" : `: ${whole(cached)} cached, ${whole(fresh)} fresh`;
  return `${whole(usage.inputTokens)} tokens${split}${cost}`;
}

/** Why an agent's cost is unknown, if it is. */
export function whyNoCost({ usage = {}, assumedCostUsd }: NonNullable<Series["agent"]>): string | undefined {
  if (usage.costUsd !== undefined) return undefined;
  if (assumedCostUsd !== undefined)
    return `The provider reports no cache count. With nothing cached, it is ${dollars(assumedCostUsd)}.`;
  const isCounted = usage.inputTokens !== undefined && usage.outputTokens !== undefined;
  return isCounted ? "The model's price is not known" : "The provider reports no token counts";
}

/** Where this agent's history branched off another's, and where others branched off its own. */
export function forkMarks({ agent }: Series, agentId: string, agents: Map<string, AgentNode>): Mark[] {
  const marks = [...agents.values()]
    .filter((child) => child.parentId === agentId && child.sharedContext)
    .map((child): Mark => ({ kind: "fork", afterStep: child.startedAtStep, text: `Forked into ${child.name}` }));
  if (!agent?.fork) return marks;
  const origin = agents.get(agent.agent?.parentId ?? "")?.name ?? "the earlier task";
  return [{ kind: "fork", afterStep: agent.fork.afterStep ?? 0, text: `Forked from ${origin}` }, ...marks];
}

/**
 * At most `count` of the steps, one for each equal run of them. It is the one with the most fresh tokens, so that no
 * cache miss vanishes in a long task.
 */
export function pickColumns(steps: ChartStep[], count: number): ChartStep[] {
  if (steps.length <= count) return steps;
  return Array.from({ length: count }, (_, column) =>
    steps
      .slice(Math.floor((column * steps.length) / count), Math.floor(((column + 1) * steps.length) / count))
      .reduce((best, step) => (step.fresh >= best.fresh ? step : best)),
  );
}

/** The least of 1, 2 and 5 times a power of ten that covers `span` in `count` intervals. */
export function tickInterval(span: number, count: number): number {
  const least = Math.max(1, span / count);
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}
