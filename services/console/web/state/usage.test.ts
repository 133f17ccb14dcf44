import { expect, test } from "vitest";
import { capChanges, capFields } from "./caps.ts";
import { billed } from "./format.ts";
import { cachedOf, everyDay, faultOf, rangeOf } from "./usage.ts";

const NOW = Date.parse("2028-03-01T00:30:00Z");

test.each([
  [{}, "2028-02-01", "2028-03-01"],
  [{ range: "7d" }, "2028-02-24", "2028-03-01"],
  [{ range: "month" }, "2028-03-01", "2028-03-01"],
  [{ range: "last-month" }, "2028-02-01", "2028-02-29"],
  [{ from: "2027-12-31" }, "2027-12-31", "2028-03-01"],
])("%j is from %s to %s", (query, firstDay, lastDay) => {
  expect(rangeOf(query, NOW)).toEqual({ firstDay, lastDay });
  const days = everyDay([{ day: lastDay, calls: 1 }], { firstDay, lastDay });
  expect([days[0]?.day, days.at(-1)]).toEqual([firstDay, { day: lastDay, calls: 1 }]);
});

test.each([
  ["2027-02-30", "2027-03-05", "is not a day"],
  ["2027-01-01", "soon", "is not a day"],
  ["2027-01-02", "2027-01-01", "after the last"],
  ["0001-01-01", "2027-01-01", "at most 3,660 days"],
])("%s to %s is refused", (firstDay, lastDay, text) => {
  expect(faultOf({ firstDay, lastDay })).toContain(text);
});

test("a tiny sum is not shown as nothing", () => {
  expect([0, 2.5e-7, 0.00012, 0.0012, 12.345678].map(billed).join(" ")).toBe(
    "$0.00 $0.00000025 $0.00012 $0.0012 $12.35",
  );
});

test("only the caps that were changed are sent, and nobody is shown another's cap as their own", () => {
  const day = { scope: "CAP_SCOPE_TENANT", period: "CAP_PERIOD_DAY" } as const;
  const month = { ...day, period: "CAP_PERIOD_MONTH" } as const;
  const caps = [
    { ...day, usd: 1e-7, setByTenant: true },
    { ...month, usd: 0 },
  ];
  const changes = (runsService: boolean, typed: Record<string, string>) => {
    const fields = capFields(caps, runsService);
    return capChanges(fields, (name) => typed[name] ?? fields.find((field) => field.name === name)?.text ?? "");
  };
  expect(capFields(caps, false).map(({ text }) => text)).toEqual(["0.0000001", "", "", ""]);
  expect(capFields(caps, true).map(({ text }) => text)).toEqual(["", "0", "", ""]);
  expect(changes(true, {})).toEqual([]);
  expect(changes(true, { tenantDay: "$0", tenantMonth: "" })).toEqual([{ ...day, usd: 0 }, month]);
  expect(() => changes(false, { userDay: "1,5" })).toThrow("Each user, a day must be a number");
});

test("a cache count that no provider gave is not shown as 0", () => {
  const rows = [
    { calls: 2, cacheReadTokens: "0" },
    { calls: 2, cacheReadTokens: "1200" },
    { calls: 0, cacheReadTokens: "0" },
  ];
  expect(rows.map(cachedOf)).toEqual(["None reported", "1,200", "0"]);
});
