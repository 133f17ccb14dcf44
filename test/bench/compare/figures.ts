// What the provider's records of a run amount to.
import type { Exchange, Job } from "../../support/script.ts";
import type { Workload } from "./workloads.ts";

/** In input tokens. A write costs extra only on a cache that works by breakpoints. */
const PRICE = { read: 0.1, write: 1.25, output: 5 };

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const round = (value: number, digits = 0): number => Number(value.toFixed(digits));

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN;
}

export const stepsOf = (job: Job): Exchange[] => job.exchanges.filter(({ step }) => step !== undefined);

/** Milliseconds from each reply to the next request. */
export const gapsOf = (steps: Exchange[]): number[] =>
  steps.slice(1).map(({ receivedAt }, before) => receivedAt - (steps[before].answeredAt ?? Number.NaN));

export function wrongStepsOf(job: Job, { expected }: Workload): number[] {
  return [...expected].flatMap(([step, text]) => (job.results[step]?.includes(text) ? [] : [step]));
}

function billOf(exchanges: Exchange[], cache: "cached" | "cachedAtBreakpoints"): number {
  const fresh = cache === "cached" ? 1 : PRICE.write;
  const costOf = (one: Exchange): number =>
    one[cache] * PRICE.read + (one.tokens - one[cache]) * fresh + one.output * PRICE.output;
  return round(sum(exchanges.map(costOf)));
}

export function billsOf(job: Job): { bill: number; billAtBreakpoints: number; summaries: number } {
  // What comes after the answer, such as a review, is no part of the task's bill.
  const billed = job.exchanges.slice(0, job.exchanges.findLastIndex(({ step }) => step !== undefined) + 1);
  return {
    bill: billOf(billed, "cached"),
    billAtBreakpoints: billOf(billed, "cachedAtBreakpoints"),
    summaries: billed.length - stepsOf(job).length,
  };
}

export function figuresOf(job: Job, { facts }: Workload): Record<string, number> {
  const steps = stepsOf(job);
  const found = Number(/found=(\d+)/.exec(job.results.at(-1) ?? "")?.[1] ?? 0);
  return {
    ...billsOf(job),
    firstPrompt: steps[0].tokens,
    peakPrompt: Math.max(...steps.map(({ tokens }) => tokens)),
    ...(facts > 0 && { recoverable: round(found / facts, 2) }),
    stepMs: round(quantile(gapsOf(steps), 0.5), 1),
  };
}
