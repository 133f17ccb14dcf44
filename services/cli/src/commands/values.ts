// Parsers of flags' values. They load nothing heavy, so that a mistake is told at once.
import type { Limits } from "@cuebus/protocol/api";
import { DURATION_ADVICE, parseDuration } from "@cuebus/server/settings";
import { type Command, InvalidArgumentError } from "commander";

export const INT32_MAX = 2 ** 31 - 1;
const TEN_YEARS_MS = 3_650 * 86_400_000;

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}, in digits alone.`);
  };
}

function usd(text: string): number {
  const value = /^\$?\d*\.?\d+$/.test(text.trim()) ? Number(text.replace("$", "")) : 0;
  if (value > 0) return value;
  throw new InvalidArgumentError("Give US dollars above zero, such as 2.50.");
}

export function milliseconds(text: string): number {
  const value = parseDuration(text);
  if (value && value <= TEN_YEARS_MS) return value;
  throw new InvalidArgumentError(`${DURATION_ADVICE}, above zero and up to ten years.`);
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const commaList = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(/[\s,]+/).filter(Boolean),
];

export function pairs(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, key, value = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!key) throw new InvalidArgumentError("Give KEY=VALUE.");
  return { ...earlier, [key]: value };
}

export type Limit = number | "none";

export interface LimitFlags {
  maxSteps?: Limit;
  maxTokens?: Limit;
  maxCost?: Limit;
  maxTime?: Limit;
}

function orNone(parse: (text: string) => number): (text: string) => Limit {
  return (text) => {
    try {
      return text.trim().toLowerCase() === "none" ? "none" : parse(text);
    } catch (error) {
      throw new InvalidArgumentError(`${(error as Error).message} For no limit, give none.`);
    }
  };
}

export function addLimitFlags(command: Command): Command {
  const upTo = (most: number) => orNone(wholeNumber(1, most));
  return command
    .option("--max-steps <N>", "Pause after this many model calls; none lifts the default", upTo(INT32_MAX))
    .option("--max-tokens <N>", "Pause after this many tokens, in and out", upTo(Number.MAX_SAFE_INTEGER))
    .option("--max-cost <USD>", "Pause at this cost; none lifts the default", orNone(usd))
    .option("--max-time <DURATION>", "Pause after this long, such as 90s or 1h30m", orNone(milliseconds));
}

/** Undefined if no limit is named. */
export function limitsOf({ maxSteps, maxTokens, maxCost, maxTime: ms }: LimitFlags): Limits | undefined {
  if (!maxSteps && !maxTokens && !maxCost && !ms) return undefined;
  return {
    ...(maxSteps === "none" ? { unlimitedSteps: true } : { maxSteps }),
    ...(maxTokens === "none" ? { unlimitedTokens: true } : { maxTokens }),
    ...(maxCost === "none" ? { unlimitedCost: true } : { maxCostUsd: maxCost }),
    ...(ms === "none" && { unlimitedTime: true }),
    maxTime: typeof ms === "number" ? { seconds: Math.floor(ms / 1000), nanos: (ms % 1000) * 1e6 } : undefined,
  };
}
