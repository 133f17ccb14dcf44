import { type Limits, Usage } from "@cuebus/protocol";

const USAGE_FIELDS = Usage.keyof().options;

/** What all of a task's model calls have used. */
export interface Spending {
  steps: number;
  /** The sums of what was reported. */
  reported: Required<Usage>;
  /** The fields that some call did not report. */
  incomplete: Set<keyof Usage>;
  /** What the cost limit counts for the calls whose cost is unknown. */
  assumedUsd: number;
}

export function noSpending(): Spending {
  const reported = {
    inputTokens: 0,
    outputTokens: 0,
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
    reasoningTokens: 0,
    costUsd: 0,
  };
  return { steps: 0, reported, incomplete: new Set(), assumedUsd: 0 };
}

export function addUsage(spending: Spending, usage: Usage, assumedUsd = 0): void {
  spending.assumedUsd += assumedUsd;
  for (const field of USAGE_FIELDS) {
    const value = usage[field];
    if (value === undefined) spending.incomplete.add(field);
    else spending.reported[field] += value;
  }
}

/** A total with an unknown part is unknown. */
export function totalUsage({ reported, incomplete }: Spending): Usage {
  return Object.fromEntries(
    USAGE_FIELDS.filter((field) => !incomplete.has(field)).map((field) => [field, reported[field]]),
  );
}

export interface SpentLimit {
  name: keyof Limits;
  limit: number;
  used: number;
}

export function spentLimits(limits: Limits, { steps, reported, assumedUsd }: Spending, workedMs: number): SpentLimit[] {
  const used = {
    steps,
    tokens: reported.inputTokens + reported.outputTokens,
    costUsd: reported.costUsd + assumedUsd,
    timeMs: workedMs,
  };
  return (["steps", "tokens", "costUsd", "timeMs"] as const).flatMap((name) => {
    const limit = limits[name];
    return limit !== undefined && used[name] >= limit ? [{ name, limit, used: used[name] }] : [];
  });
}

const WORDING: Record<keyof Limits, (amount: number) => string> = {
  steps: (steps) => `${steps} ${steps === 1 ? "step" : "steps"}`,
  tokens: (tokens) => `${tokens.toLocaleString("en")} tokens`,
  costUsd: (dollars) => `$${Number(dollars.toPrecision(4))}`,
  timeMs: (ms) => `${Number((ms / 1000).toFixed(1))} s`,
};

export function describeSpent(spent: SpentLimit[]): string {
  const uses = spent.map(({ name, limit, used }) => `${WORDING[name](used)} (the limit is ${WORDING[name](limit)})`);
  return `The task's budget is spent: it has used ${uses.join(" and ")}.`;
}
