// A report as a table for people.
import type { UsageReport } from "@cuebus/client/source";
import type { UsageRow } from "@cuebus/protocol/api";
import { cellOf } from "@cuebus/protocol/usage-csv";
import { count, dollars, plural } from "../../display/figures.ts";
import { oneLine, table } from "../../display/text.ts";

const CELL_CHARS = 100;

export function asTable({ rows, total }: UsageReport, by: string[]): string {
  const cellsOf = (row: UsageRow, names: string[]): string[] => [
    ...names,
    ...[row.calls, row.inputTokens, row.cacheReadTokens, row.outputTokens].map(count),
    dollars(row.costUsd),
    [
      row.estimatedCalls && `${count(row.estimatedCalls)} estimated`,
      row.unpricedCalls && `${count(row.unpricedCalls)} unpriced`,
    ]
      .filter(Boolean)
      .join(", "),
  ];
  const namesOf = (row: UsageRow): string[] =>
    by.map((name) => oneLine(cellOf(row, name) ?? (row.erased ? "(erased)" : "(none)"), CELL_CHARS));
  const isExact = !total.estimatedCalls && !total.unpricedCalls;
  return table([
    [
      ...by.map((name) => oneLine(name).toUpperCase()),
      "CALLS",
      "TOKENS IN",
      "CACHED",
      "TOKENS OUT",
      "COST",
      isExact ? "" : "NOT EXACT",
    ],
    ...rows.map((row) => cellsOf(row, namesOf(row))),
    ...(rows.length > 1
      ? [
          cellsOf(
            total,
            by.map((_, index) => (index === 0 ? "Total" : "")),
          ),
        ]
      : []),
  ]);
}

/** What a reader must know before taking the cost for a bill. */
export function caveatsOf({ estimatedCalls, estimatedUsd, unpricedCalls }: UsageRow): string[] {
  const amount = estimatedUsd ? `, ${dollars(estimatedUsd)} in all` : "";
  return [
    estimatedCalls
      ? `Estimated: ${plural(estimatedCalls, "call")}${amount}, cut short or not fully counted by the provider.`
      : "",
    unpricedCalls ? `Not in the cost: ${plural(unpricedCalls, "call")} of no known price. --by model shows which.` : "",
  ].filter(Boolean);
}
