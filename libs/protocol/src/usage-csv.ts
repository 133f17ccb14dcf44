// A report of usage as CSV for spreadsheets, the same from the CLI and from the console.
export const LABEL = "metadata.";
const FIGURES = [
  "calls",
  "inputTokens",
  "outputTokens",
  "cacheReadTokens",
  "cacheWriteTokens",
  "reasoningTokens",
  "costUsd",
  "estimatedCalls",
  "estimatedUsd",
  "unpricedCalls",
] as const;

/** A `UsageRow`, decoded or as JSON, which has its long numbers as text and leaves defaults out. */
type Row = { [Name in "tenantId" | "user" | "agent" | "model" | "day" | "month"]?: string | undefined } & {
  [Name in (typeof FIGURES)[number]]?: number | string | undefined;
} & { metadata?: Record<string, string> | undefined; erased?: boolean | undefined };

/** How a formula begins, also after blanks and in full width; and the mark itself, so that it can be taken off again. */
const FORMULA = /^(?:[\p{Cc}']|[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠])/u;
/** What a spreadsheet would rewrite as a number or a date, such as 007, 1e5 or 3-4. */
const FIGURE = /^[\s$(.]*\d[\d\s.,:/%()e+-]*$/i;
const PLAIN_NUMBER = /^(?:0|[1-9]\d{0,10})$/;

/** Undefined for the calls that have no such value, or whose value was erased. */
export function cellOf(row: Row, name: string): string | undefined {
  if (!name.startsWith(LABEL)) return row[name === "tenant" ? "tenantId" : (name as "user")];
  const label = name.slice(LABEL.length);
  return row.metadata && Object.hasOwn(row.metadata, label) ? row.metadata[label] : undefined;
}

export function csvText(text: string): string {
  const isAtRisk = FORMULA.test(text) || (FIGURE.test(text) && !PLAIN_NUMBER.test(text));
  return `"${isAtRisk ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

const csvFigure = (value: number | string | undefined): string =>
  typeof value === "number" ? value.toFixed(9).replace(/\.?0+$/, "") : (value ?? "");

export function asCsv({ rows }: { rows: Row[] }, by: string[]): string {
  const header = [...by.map((name) => (name.startsWith(LABEL) ? csvText(name) : name)), ...FIGURES, "erased"];
  const lines = rows.map((row) => [
    ...by.map((name) => {
      const value = cellOf(row, name);
      return value === undefined || name === "day" || name === "month" ? (value ?? "") : csvText(value);
    }),
    ...FIGURES.map((name) => csvFigure(row[name])),
    String(row.erased ?? false),
  ]);
  return [header, ...lines].map((cells) => `${cells.join(",")}\n`).join("");
}
