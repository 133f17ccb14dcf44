import { Command } from "commander";
import { expect, test } from "vitest";
import { addLimitFlags, limitsOf } from "./values.ts";

const limitsIn = (line) => limitsOf(addLimitFlags(new Command()).parse(line.split(" "), { from: "user" }).opts());

test("none lifts a limit, and leaves the others alone", () => {
  expect(limitsIn("--max-steps none --max-cost 2.5")).toEqual({ unlimitedSteps: true, maxCostUsd: 2.5 });
  expect(limitsIn("--max-cost none --max-tokens none --max-time none")).toEqual({
    unlimitedCost: true,
    unlimitedTokens: true,
    unlimitedTime: true,
  });
});
