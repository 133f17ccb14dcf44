import { parseExactJson } from "@cuebus/system/exact-json";
import type { Message, Usage } from "../api/json.ts";

/** What stands for a figure that the provider did not report. That is not the same as zero. */
export const UNKNOWN = "–";

const WHOLE = new Intl.NumberFormat("en-US");
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

type Figure = number | string | undefined;

export const whole = (value: Figure): string => (value === undefined ? UNKNOWN : WHOLE.format(Number(value)));

export const compact = (value: Figure): string => (value === undefined ? UNKNOWN : COMPACT.format(Number(value)));

export const counted = (count: number, noun: string): string => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export function dollars(value: number | undefined): string {
  if (value === undefined) return UNKNOWN;
  const size = Math.abs(value);
  if (size > 0 && size < 0.00005) return value < 0 ? "$0.00" : "<$0.0001";
  return `${value < 0 ? "−" : ""}$${size.toFixed(size === 0 || size >= 1 ? 2 : 4)}`;
}

/** For the ledger, whose sums may be tiny: with two digits that count, as `cuebus usage` has them. */
export function billed(value: number): string {
  if (value === 0 || value >= 0.001) return dollars(value);
  return `$${value.toFixed(Math.min(1 - Math.floor(Math.log10(value)), 12))}`;
}

export function cachedShare(usage: Usage | undefined): string {
  const input = Number(usage?.inputTokens ?? 0);
  if (input === 0 || usage?.cacheReadTokens === undefined) return UNKNOWN;
  return `${Math.floor((100 * Number(usage.cacheReadTokens)) / input)}%`;
}

export function byteSize(value: Figure): string {
  const bytes = Number(value ?? 0);
  const power = [1, 2, 3].findLast((power) => bytes >= 999.5 * 1000 ** (power - 1)) ?? 0;
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB"][power]}`;
}

export function duration(ms: number): string {
  if (ms < 1_000) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 9_950) return `${(ms / 1_000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1_000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function ago(time: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1_440)} days ago`;
}

export function until(time: string, now: number): string {
  const minutes = Math.ceil((Date.parse(time) - now) / 60_000);
  if (minutes <= 1) return "within a minute";
  if (minutes < 60) return `in ${minutes} min`;
  return minutes < 48 * 60 ? `in ${Math.round(minutes / 60)} h` : `in ${Math.round(minutes / 1_440)} days`;
}

/** "TASK_STATE_INPUT_REQUIRED" without its prefix is "input required". */
export const wordsOf = (name: string | undefined, prefix = ""): string =>
  String(name ?? "")
    .replace(prefix, "")
    .toLowerCase()
    .replaceAll("_", " ");

export function textOf(message: Message | undefined): string {
  const parts = message?.parts ?? [];
  const texts = parts.flatMap((part) => part.text ?? []);
  const data = parts.filter((part) => "data" in part).map((part) => JSON.stringify(part.data, null, 2));
  return (texts.length > 0 ? texts : data).join("\n");
}

export const indentedJson = (json: string): string => JSON.stringify(parseExactJson(json), null, 2);

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const UNSEEN = /[\0-\x08\v\f\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]|\r(?!\n)/gu;

/** Shows the characters that could hide or reorder text, so that what a person approves is what will run. */
export const visible = (text: string): string =>
  text.replace(UNSEEN, (character) => {
    const code = character.codePointAt(0) ?? 0;
    return code < 0x20
      ? String.fromCodePoint(0x2400 + code)
      : `‹U+${code.toString(16).toUpperCase().padStart(4, "0")}›`;
  });

/** The start of a text, never ending in half a character. */
export function headOf(text: string, maxChars: number, maxLines = Number.POSITIVE_INFINITY): string {
  const head = text.length > maxChars ? text.slice(0, maxChars).replace(/[\ud800-\udbff]$/, "") : text;
  return Number.isFinite(maxLines) ? head.split("\n", maxLines).join("\n") : head;
}
