import { expect, test } from "vitest";
import { limitsFrom, requestFrom } from "./task-form.ts";

const valuesOf = (fields: Record<string, string>) => (name: string) => fields[name] ?? "";

test("a limit is a figure, is lifted, or is left to the service", () => {
  expect(limitsFrom(valuesOf({}))).toBeUndefined();
  expect(limitsFrom(valuesOf({ maxSteps: "None", maxTokens: "1000000000000000", maxMinutes: ".5" }))).toEqual({
    unlimitedSteps: true,
    maxTokens: "1000000000000000",
    maxTime: "30s",
  });
});

test.each([
  ["maxSteps", "0", "Max steps must be at least 1."],
  ["maxSteps", "1.5", "Max steps must be a whole number"],
  ["maxTokens", "9".repeat(30), "Max tokens must be at most"],
  ["maxCostUsd", "1,500", "must be a number, such as 2.5."],
  ["maxMinutes", "0.0000001", "Max minutes must be at least"],
  ["labels", "team", "A label must be KEY=VALUE"],
  ["schema", "[]", "must be a JSON object"],
])("%s of %s is refused, with its field", (field, text, why) => {
  const refusal = expect.objectContaining({ field, message: expect.stringContaining(why) });
  expect(() => requestFrom(valuesOf({ [field]: text }))).toThrow(refusal);
});
