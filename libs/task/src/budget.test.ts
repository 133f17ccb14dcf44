import { expect, test } from "vitest";
import { limitsInForce } from "./budget.ts";
import { addUsage, noSpending } from "./spending.ts";

const defaults = { steps: 2_000, costUsd: 50 };
const PRICED = { inputTokens: 9, outputTokens: 9, costUsd: 0.1 };

test.each([
  ["no budget", {}, {}, PRICED, defaults],
  ["more steps", { steps: 9_000 }, {}, PRICED, { steps: 9_000 }],
  ["more money", { costUsd: 900 }, {}, PRICED, { costUsd: 900 }],
  ["time alone", { timeMs: 9 }, {}, PRICED, { timeMs: 9 }],
  ["money for a free model", { costUsd: 9 }, {}, { ...PRICED, costUsd: 0 }, { steps: 2_000, costUsd: 9 }],
  ["no budget and no price", {}, {}, {}, { steps: 2_000 }],
  ["steps lifted", { steps: "none" }, {}, PRICED, { costUsd: 50 }],
  ["both lifted", { steps: "none", costUsd: "none" }, {}, PRICED, {}],
  ["a limit set later", {}, { timeMs: 9 }, PRICED, { ...defaults, timeMs: 9 }],
  ["its only limit lifted later", { tokens: 9 }, { tokens: "none" }, PRICED, defaults],
])("the limits of a task with %s", (_, given, later, usage, expected) => {
  const spending = { ...noSpending(), steps: 1 };
  addUsage(spending, usage);
  const status = { submission: { limits: given }, limits: { ...given, ...later }, defaults };
  expect(limitsInForce(status, spending)).toEqual(expected);
});
