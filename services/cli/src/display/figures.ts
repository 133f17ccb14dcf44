// An absent figure is unknown, and is never shown as zero.
import type { Usage } from "@cuebus/protocol/api";

const UNKNOWN = "unknown";

// Not toLocaleString, whose first use loads locale data.
export const count = (value: number | undefined): string =>
  value === undefined ? UNKNOWN : String(value).replace(/\B(?=(\d{3})+$)/g, ",");

export const plural = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

export function dollars(value: number | undefined): string {
  if (value === undefined) return UNKNOWN;
  const size = Math.abs(value);
  const digits = size === 0 || size >= 1 ? 2 : Math.max(4, 1 - Math.floor(Math.log10(size)));
  return `${value < 0 ? "-" : ""}$${size.toFixed(Math.min(digits, 12))}`;
}

/** Rounded down, so that 100% means all. */
export function cacheShare({ inputTokens, cacheReadTokens }: Usage = {}): string {
  return !inputTokens || cacheReadTokens === undefined
    ? UNKNOWN
    : `${Math.floor((100 * cacheReadTokens) / inputTokens)}%`;
}

export function totals(steps: number, usage: Usage = {}): string {
  return [
    plural(steps, "step"),
    `tokens in ${count(usage.inputTokens)}, out ${count(usage.outputTokens)}`,
    `cache share ${cacheShare(usage)}`,
    `cost ${dollars(usage.costUsd)}`,
  ].join(" · ");
}

export function bytes(value: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, value)) / 3));
  return power === 0 ? `${value} B` : `${(value / 1000 ** power).toFixed(1)} ${["kB", "MB", "GB"][power - 1]}`;
}

export const time = (date: Date | undefined): string => date?.toISOString().replace(/\.\d+Z$/, "Z") ?? "";

/** TASK_STATE_INPUT_REQUIRED of `TaskState` becomes "input-required". */
export function enumWord(names: Record<string, number>, value: number | undefined): string {
  const prefix = Object.keys(names)[0]?.replace(/UNSPECIFIED$/, "") ?? "";
  const name = Object.keys(names).find((candidate) => names[candidate] === value) ?? "unknown";
  return name.replace(prefix, "").toLowerCase().replaceAll("_", "-");
}

export function enumValue<Names extends Record<string, number>>(
  names: Names,
  word: string | undefined,
): Names[keyof Names] | undefined {
  return Object.values(names).find((value) => enumWord(names, value) === word) as Names[keyof Names] | undefined;
}
