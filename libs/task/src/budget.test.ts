import { expect, test } from "vitest";
import { limitsInForce, limitThatModelCannotKeep } from "./budget.ts";
import { addLostCall, addUsage, noSpending, usedOf } from "./spending.ts";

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

const COUNTED = { inputTokens: 9, outputTokens: 9 };
const prices = { input: 1, output: 1 };

test.each([
  ["a listed price", { prices }, [], true, undefined],
  ["no price, before any call", {}, [], true, "PRICE_UNKNOWN"],
  ["a server that reports costs", { reportsCost: true }, [], true, undefined],
  ["costs but no counts", { reportsCost: true }, [{ costUsd: 0.1 }], true, undefined],
  ["a server that should report costs and does not", { reportsCost: true }, [COUNTED], true, "PRICE_UNKNOWN"],
  ["a price but no counts", { prices }, [{}], true, "USAGE_UNKNOWN"],
  ["no price, after another model's calls", {}, [PRICED], true, "PRICE_UNKNOWN"],
  ["a limit that was set after the server had reported costs", {}, [PRICED], false, undefined],
])("a cost limit with %s", (_, model, usages, isFromStart, reason) => {
  const spending = noSpending();
  for (const usage of usages) addUsage(spending, usage);
  const limits = { costUsd: 1 };
  const status = { submission: { limits: isFromStart ? limits : {} }, limits };
  const unkept = limitThatModelCannotKeep(status, spending, { name: "new", ...model });
  expect(unkept?.reason).toBe(reason);
  if (reason === "PRICE_UNKNOWN") expect(unkept.text).toMatch(/\nexport CUEBUS_MODELS='{"new":{"prices":.*'$/);
});

test("a lost call is not free where only the server knows the price", () => {
  const spending = noSpending();
  addLostCall(spending, { tokens: 18 });
  addUsage(spending, PRICED);
  addLostCall(spending, { tokens: 36 });
  expect(usedOf(spending).costUsd).toBeCloseTo(0.3);
});
