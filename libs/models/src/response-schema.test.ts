import { expect, it } from "vitest";
import { ANTHROPIC_STRICT, OPENAI_STRICT, qualifiesAsStrict, withSchemaAsText } from "./response-schema.ts";

const closed = (properties, more = {}) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
  ...more,
});
const text = { type: "string" };
const ref = { $ref: "#/$defs/node" };

it.each([
  ["properties named like keywords", closed({ oneOf: text, type: text }), true, true],
  ["a shared definition", closed({ a: ref }, { $defs: { node: text } }), true, true],
  ["recursion", closed({ a: ref }, { $defs: { node: closed({ next: ref }) } }), true, false],
  ["a bound", closed({ n: { type: "number", minimum: 0 } }), true, false],
  ["two items or more", closed({ list: { type: "array", items: text, minItems: 2 } }), true, false],
  ["an optional property", closed({ a: text }, { required: [] }), false, true],
  ["an open object inside", closed({ list: { type: "array", items: { type: "object" } } }), false, false],
  ["any value", closed({ a: true }), false, false],
  ["an array at the root", { type: "array", items: text }, false, false],
])("judges a schema with %s", (_case, schema, openai, anthropic) => {
  expect([OPENAI_STRICT, ANTHROPIC_STRICT].map((rules) => qualifiesAsStrict(schema, rules))).toEqual([
    openai,
    anthropic,
  ]);
});

it("keeps a schema's own backticks from closing its fence", () => {
  const responseSchema = { description: "Use ``` for code" };
  const [message] = withSchemaAsText({ functions: [], messages: [], cacheKey: "", responseSchema }).messages;
  expect(JSON.parse(/```json\n(.*?)```/s.exec(message.text)[1])).toEqual(responseSchema);
});
