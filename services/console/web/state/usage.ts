// From the address to a reading of the ledger, and from its rows to days and words.
import type { UsageQuery, UsageRow } from "../api/json.ts";
import { billed, counted, whole } from "./format.ts";
import type { Route } from "./route.ts";

const DAY_MS = 86_400_000;
const MAX_DAYS = 3_660;

/** In place of a tenant's name. */
export const ALL_TENANTS = "*";

export type Measure = "cost" | "tokens";

/** Both days count, and are days of UTC, as the ledger's are. */
export interface Range {
  firstDay: string;
  lastDay: string;
}

const dayAt = (time: number): string => new Date(time).toJSON()?.slice(0, 10);
const lastDays = (count: number, now: number): Range => ({
  firstDay: dayAt(now - (count - 1) * DAY_MS),
  lastDay: dayAt(now),
});
const monthSoFar = (now: number): Range => ({ firstDay: `${dayAt(now).slice(0, 8)}01`, lastDay: dayAt(now) });

export const PRESETS = [
  { id: "7d", label: "7 days", rangeAt: (now: number) => lastDays(7, now) },
  { id: "", label: "30 days", rangeAt: (now: number) => lastDays(30, now) },
  { id: "90d", label: "90 days", rangeAt: (now: number) => lastDays(90, now) },
  { id: "month", label: "This month", rangeAt: monthSoFar },
  { id: "last-month", label: "Last month", rangeAt: (now: number) => monthSoFar(new Date(now).setUTCDate(0)) },
];

export function rangeOf({ range = "", from, to }: Route["query"], now: number): Range {
  const usual = PRESETS.find(({ id }) => id === range)?.rangeAt(now) ?? lastDays(30, now);
  return { firstDay: from ?? usual.firstDay, lastDay: to ?? usual.lastDay };
}

const lengthOf = ({ firstDay, lastDay }: Range): number => (Date.parse(lastDay) - Date.parse(firstDay)) / DAY_MS + 1;

/** Why it cannot be shown, if so. */
export function faultOf(range: Range): string | undefined {
  // Date.parse takes February 30 for a day in March.
  const wrong = [range.firstDay, range.lastDay].find((day) => dayAt(Date.parse(day)) !== day);
  if (wrong !== undefined) return `“${wrong}” is not a day such as 2026-01-31.`;
  if (lengthOf(range) < 1) return "The first day is after the last.";
  return lengthOf(range) > MAX_DAYS ? `Choose at most ${whole(MAX_DAYS)} days.` : undefined;
}

export function readingOf(query: Route["query"], range: Range): UsageQuery {
  const { tenant, user, agent, model, label, value = "" } = query;
  const whose = tenant === ALL_TENANTS ? { allTenants: true } : { tenantId: tenant };
  return { ...range, ...whose, user, agent, model, metadata: label ? { [label]: value } : undefined };
}

/** A row for each day of the range. The ledger has none for a day without calls. */
export function everyDay(rows: UsageRow[], range: Range): UsageRow[] {
  const byDay = new Map(rows.map((row) => [row.day, row]));
  return Array.from({ length: lengthOf(range) }, (_, index) => {
    const day = dayAt(Date.parse(range.firstDay) + index * DAY_MS);
    return byDay.get(day) ?? { day, calls: 0, inputTokens: "0", outputTokens: "0", cacheReadTokens: "0", costUsd: 0 };
  });
}

export const tokensOf = ({ inputTokens = "0", outputTokens = "0" }: UsageRow): number =>
  Number(inputTokens) + Number(outputTokens);

export const dearestFirst = (rows: UsageRow[]): UsageRow[] =>
  rows.toSorted((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || tokensOf(b) - tokensOf(a));

export const costOf = ({ costUsd }: UsageRow): string => (costUsd === undefined ? "Unknown" : billed(costUsd));

/** The ledger adds nothing for a count that a provider left out, so a sum of 0 does not say that nothing was cached. */
export const cachedOf = ({ calls, cacheReadTokens }: UsageRow): string =>
  calls && !Number(cacheReadTokens ?? 0) ? "None reported" : whole(cacheReadTokens);

/** Empty if its cost is exact. */
export const inexactIn = ({ estimatedCalls, unpricedCalls }: UsageRow): string =>
  [estimatedCalls && `${whole(estimatedCalls)} estimated`, unpricedCalls && `${whole(unpricedCalls)} unpriced`]
    .filter(Boolean)
    .join(", ");

/** What a reader must know before taking the cost for a bill. */
export function caveatsOf({ estimatedCalls, estimatedUsd, unpricedCalls }: UsageRow): string[] {
  const amount = estimatedUsd ? `, ${billed(estimatedUsd)} in all` : "";
  return [
    estimatedCalls &&
      `Estimated: ${counted(estimatedCalls, "call")}${amount}, cut short or not fully counted by the provider. Where it gave no cache count, nothing is taken as cached.`,
    unpricedCalls && `Unpriced, and not in the cost: ${counted(unpricedCalls, "call")} of no known price.`,
  ].filter((text) => typeof text === "string");
}

const SHORT_DAY = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric", timeZone: "UTC" });

export const shortDay = (day = ""): string => SHORT_DAY.format(Date.parse(day));
