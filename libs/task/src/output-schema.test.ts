import { expect, test } from "vitest";
import { compileSchema } from "./output-schema.ts";

test("a misfit names its place and what was wanted", () => {
  const check = compileSchema({
    type: "object",
    properties: { day: { type: "string", format: "date" }, size: { enum: ["S", "M"] } },
    required: ["day"],
    additionalProperties: false,
  });
  expect(check({ day: "2026-03-09" })).toBeUndefined();
  expect(check({ day: "Monday", size: "L", extra: 1 })).toBe(
    'result must NOT have additional properties: "extra"; result/day must match format "date"; ' +
      'result/size must be equal to one of the allowed values: ["S","M"]',
  );
});

test("draft 7 is read as draft 7", () => {
  const check = compileSchema({ $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }] });
  expect([check(["a", 1]), check([1])]).toEqual([undefined, "result/0 must be string"]);
});

test.each([{ type: "text" }, { $ref: "https://example.com/other.json" }, { pattern: "(" }])(
  "%o is refused",
  (schema) => {
    expect(() => compileSchema(schema)).toThrow(/not a valid JSON Schema/);
  },
);

test("a pattern that never ends is given up on", () => {
  expect(compileSchema({ pattern: "^(a+)+$" })(`${"a".repeat(60)}!`)).toMatch(/could not be checked/);
});
