import { UsageRow } from "@cuebus/protocol/api";
import { asCsv, csvText } from "@cuebus/protocol/usage-csv";
import { expect, test } from "vitest";
import { dayOf } from "./days.ts";
import { asTable, caveatsOf } from "./present.ts";

const NOW = Date.parse("2028-03-01T01:00:00Z");

test.each([
  ["2028-02", "first", "2028-02-01", false],
  ["2028-02", "last", "2028-02-29", false],
  ["2027-12", "last", "2027-12-31", false],
  ["2028-01-31", "last", "2028-01-31", false],
  ["today", "first", "2028-03-01", false],
  ["2h", "first", "2028-02-29", true],
  ["7d", "first", "2028-02-23", true],
  ["2028-01-31T23:30:00-02:00", "first", "2028-02-01", true],
] as const)("%s as the %s day is %s", (text, end, date, isRounded) => {
  expect(dayOf(text, end, NOW)).toEqual({ date, isRounded });
});

test.each(["", "2027-02-29", "2027-13", "31/01/2028", "2028", "2028-01-31T25:00Z", "999999999d"])(
  "%j is no day",
  (text) => {
    expect(() => dayOf(text, "first", NOW)).toThrow("Give a day");
  },
);

test("a cell that a spreadsheet would run or rewrite is marked as text, and no other is", () => {
  const formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\rx", " \n=1", "＝1", "\u200b=1", "'x"];
  for (const text of [...formulas, "007", "1e5", "3-4", "1.10", "1234567890123456789"]) {
    expect(csvText(text)).toBe(`"'${text}"`);
  }
  for (const text of ["ann@example.com", "a=b", "42", "gpt-5", "Zoë,\n李", ""]) expect(csvText(text)).toBe(`"${text}"`);
  expect(csvText('",=1+1')).toBe('""",=1+1"');
});

test("an unknown cost is never a zero, in a table or in CSV", () => {
  const rows = [
    { user: "=ann", metadata: { a: "x" }, calls: 10, costUsd: 2.5e-7, estimatedCalls: 1, estimatedUsd: 1e-7 },
    { calls: 2, inputTokens: 0, unpricedCalls: 2, erased: true },
  ].map(UsageRow.fromPartial);
  const report = { rows, total: { ...rows[0], calls: 12, unpricedCalls: 2 } };
  expect(asCsv(report, ["user", "metadata.a"]).split("\n").slice(1)).toEqual([
    `"'=ann","x",10,,,,,,0.00000025,1,0.0000001,,false`,
    ",,2,0,,,,,,,,2,true",
    "",
  ]);
  const [, ann, erased, total] = asTable(report, ["user"]).split("\n");
  expect(ann).toMatch(/\$0\.00000025 +1 estimated$/);
  expect(erased).toMatch(/^\(erased\) .* unknown +2 unpriced$/);
  expect(total).toMatch(/^Total +12 .* 1 estimated, 2 unpriced$/);
  expect(caveatsOf(report.total)).toHaveLength(2);
});
