// Results become figures and tables.
import { cacheShare, count, dollars } from "../display/figures.ts";
import { oneLine, table } from "../display/text.ts";
import type { Result, Variant } from "./results.ts";

export type Summary = ReturnType<typeof summaryOf>;

/** One for each variant, from the latest result of each of its tasks. */
export function summarize(results: Result[]): Summary[] {
  const groups = Map.groupBy(results, ({ setup }) => setup).values();
  return [...groups].map((group) => summaryOf([...new Map(group.map((result) => [result.id, result])).values()]));
}

/** An error is counted as one, and in no other figure. A figure that is unknown is null. */
function summaryOf(results: Result[]) {
  const ended = results.filter(({ outcome }) => outcome !== "error");
  const sum = (figure: (result: Result) => number): number => ended.reduce((total, one) => total + figure(one), 0);
  const used = (field: keyof Result["usage"]): number | null =>
    ended.length > 0 && ended.every(({ usage }) => usage[field] !== undefined)
      ? sum(({ usage }) => usage[field] ?? 0)
      : null;
  const having = (wanted: Result["outcome"]): number => results.filter(({ outcome }) => outcome === wanted).length;
  const [passed, failed] = [having("passed"), having("failed")];
  const [inputTokens, cacheReadTokens] = [used("inputTokens"), used("cacheReadTokens")];
  const variant: Variant = { ...results[0]?.variant };
  variant.model ??= results.find(({ model }) => model)?.model;
  return {
    variant,
    passed,
    failed,
    unscored: having("unscored"),
    errors: having("error"),
    success: passed + failed > 0 ? passed / (passed + failed) : null,
    steps: sum(({ steps }) => steps),
    inputTokens,
    outputTokens: used("outputTokens"),
    cacheReadTokens,
    cacheShare: inputTokens && cacheReadTokens !== null ? cacheReadTokens / inputTokens : null,
    costUsd: used("costUsd"),
    compactions: sum(({ compactions }) => compactions),
    summaries: sum(({ summaries }) => summaries),
    offloads: sum(({ offloads }) => offloads),
    readBacks: sum(({ readBacks }) => readBacks),
    tasksWithReadBack: sum(({ readBacks }) => Math.sign(readBacks)),
    modelSeconds: Math.round(1000 * sum(({ modelSeconds }) => modelSeconds)) / 1000,
    results,
  };
}

export function nameOf({ model, agent, compaction, contextLimit }: Variant): string {
  const words = [model, agent, compaction, contextLimit && `limit ${contextLimit}`];
  return oneLine(words.filter(Boolean).join(", ")) || "default";
}

/** Each task under each variant, and then each variant's totals. */
export function tablesOf(summaries: Summary[]): string {
  const outcomes = summaries.map(({ results }) => new Map(results.map(({ id, outcome }) => [id, outcome])));
  const ids = new Set(outcomes.flatMap((byId) => [...byId.keys()]));
  const byTask = [
    ["TASK", ...summaries.map((_, index) => `#${index + 1}`)],
    ...[...ids].map((id) => [oneLine(id, 40), ...outcomes.map((byId) => byId.get(id) ?? "-")]),
  ];
  const known = (value: number | null): number | undefined => value ?? undefined;
  const columns: Record<string, (summary: Summary, index: number) => string> = {
    VARIANT: ({ variant }, index) => `#${index + 1} ${nameOf(variant)}`,
    PASSED: ({ passed, failed }) => `${passed}/${passed + failed}`,
    SUCCESS: ({ passed, failed }) =>
      passed + failed > 0 ? `${Math.floor((100 * passed) / (passed + failed))}%` : "unknown",
    ERRORS: ({ errors }) => count(errors),
    STEPS: ({ steps }) => count(steps),
    "TOKENS IN": ({ inputTokens }) => count(known(inputTokens)),
    OUT: ({ outputTokens }) => count(known(outputTokens)),
    CACHED: (used) =>
      cacheShare({ inputTokens: known(used.inputTokens), cacheReadTokens: known(used.cacheReadTokens) }),
    COST: ({ costUsd }) => dollars(known(costUsd)),
    COMPACTIONS: ({ compactions }) => count(compactions),
    SUMMARIES: ({ summaries }) => count(summaries),
    "READ-BACKS": ({ readBacks }) => count(readBacks),
  };
  const totals = summaries.map((summary, index) => Object.values(columns).map((cell) => cell(summary, index)));
  return `${table(byTask)}\n\n${table([Object.keys(columns), ...totals])}`;
}
