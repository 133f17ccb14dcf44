import * as fc from "fast-check";
import { expect, test } from "vitest";
import { checkSchema, checkValues } from "./output-schema.ts";
import { patternOf } from "./schema/pattern.ts";

const ASKER = { caller: ["tenant"] };
const named = (count, schemaAt) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}`, schemaAt(n)]));

test("a misfit names its place and what was wanted", async () => {
  const schema = {
    type: "object",
    properties: { day: { type: "string", format: "date" }, size: { enum: ["S", "M"] } },
    required: ["day"],
    additionalProperties: false,
  };
  expect(await checkValues(schema, [{}, { day: "2026-03-09" }], ASKER)).toEqual({ value: { day: "2026-03-09" } });
  expect(await checkValues(schema, [{ day: "Monday", size: "L", extra: 1 }], ASKER)).toEqual([
    'result must NOT have additional properties: "extra"; result/day must match format "date"; ' +
      'result/size must be equal to one of the allowed values: ["S","M"]',
  ]);
});

test("a long list of objects is checked for duplicates, whatever the order of their keys", async () => {
  const rows = Array.from({ length: 20_000 }, (_, id) => ({ id, tags: [{ a: 1, b: 2 }] }));
  const twin = { tags: [{ b: 2, a: 1 }], id: 0 };
  expect(await checkValues({ uniqueItems: true }, [rows], ASKER)).toEqual({ value: rows });
  expect(await checkValues({ uniqueItems: false }, [[1, 1]], ASKER)).toEqual({ value: [1, 1] });
  expect(await checkValues({ uniqueItems: true }, [[...rows, twin]], ASKER)).toEqual([
    "result must NOT have duplicate items",
  ]);
  expect(await checkSchema({ uniqueItems: "yes" }, ASKER)).toContain("uniqueItems must be boolean");
});

test("draft 7 is read as draft 7", async () => {
  const schema = { $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }] };
  expect(await checkValues(schema, [["a", 1]], ASKER)).toEqual({ value: ["a", 1] });
  expect(await checkValues(schema, [[1]], ASKER)).toEqual(["result/0 must be string"]);
});

test.each([{ type: "text" }, { $ref: "https://example.com/other.json" }, { pattern: "(" }])(
  "%o is refused",
  async (schema) => {
    expect(await checkSchema(schema, ASKER)).toMatch(/not a valid JSON Schema/);
  },
);

test("a refusal names the first wrong place, once", async () => {
  expect(await checkSchema({ properties: { a: { type: "int" }, b: { type: "str" }, c: 5 } }, ASKER)).toBe(
    "The output schema is not a valid JSON Schema: /properties/a/type must be one of " +
      '["array","boolean","integer","null","number","object","string"]. 2 more places are wrong.',
  );
});

test("a schema of 200 KB is served", async () => {
  const schema = {
    properties: named(100, () => ({ properties: named(60, () => ({ type: "string", minLength: 1 })) })),
  };
  expect(await checkValues(schema, [{ f99: { f59: "" } }], ASKER)).toEqual([
    "result/f99/f59 must NOT have fewer than 1 characters",
  ]);
});

test("a check that never ends is given up on", async () => {
  const both = (n) => [1, 2].map(() => ({ $ref: `#/$defs/f${n + 1}` }));
  const $defs = named(60, (n) => (n < 59 ? { allOf: both(n) } : { type: "number" }));
  expect(await checkValues({ $defs, $ref: "#/$defs/f0" }, [1], ASKER)).toEqual([
    expect.stringMatching(/^it could not be checked, since that takes more than 1.\d s of processor time$/),
  ]);
});

test("a pattern means what it does with the `u` flag", () => {
  const atoms = [
    ".",
    "a",
    "é",
    "😀",
    "[^a]",
    "[a-😀]",
    "\\W",
    "\\p{L}",
    "\\P{L}",
    "\\u{61}",
    "\\ud83d\\ude00",
    "(?i:k)",
  ];
  const piece = fc.tuple(fc.constantFrom(...atoms), fc.constantFrom("", "?", "{2}")).map((parts) => parts.join(""));
  const text = fc.string({ unit: fc.constantFrom("a", "é", "😀", "\u212a", "\n"), maxLength: 3 });
  const property = fc.property(fc.array(piece, { maxLength: 2 }), text, (pieces, value) => {
    const source = `^${pieces.join("")}$`;
    return patternOf(source).test(value) === new RegExp(source, "u").test(value);
  });
  fc.assert(property, { seed: 3, numRuns: 3_000 });
});
