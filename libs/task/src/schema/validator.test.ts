import { describe, expect, test } from "vitest";
import { patternOf } from "./pattern.ts";
import { plainSchema } from "./plain-schema.ts";
import { faultOf, fitOf } from "./validator.ts";

const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
/** The result's JSON as it is taken, or nothing. */
function taken(schema, json: string): string | undefined {
  const fit = fitOf(text(schema), `[${json}]`);
  return typeof fit === "string" ? fit : undefined;
}

const ID = "1234567890123456789";
const NEXT = "1234567890123456790";
const ROW = { type: "object", properties: { id: { type: "integer" } }, required: ["id"] };

test.each([
  ['{"type":"integer"}', ID, `${ID}.5`],
  [`{"const":${ID}}`, ID, NEXT],
  [`{"items":{"enum":[${ID},{"a":${ID}}]}}`, `[${ID},{"a":${ID}}]`, `[{"a":${NEXT}}]`],
  ['{"maximum":9223372036854775807}', "9223372036854775807", "9223372036854775808"],
  [`{"$defs":{"id":{"exclusiveMinimum":-${NEXT}}},"$ref":"#/$defs/id"}`, `-${ID}`, `-${NEXT}`],
  ['{"multipleOf":2}', NEXT, ID],
  ['{"multipleOf":0.01}', "19.99", "12345678901234567.891"],
  ['{"uniqueItems":true}', `[${ID},${NEXT}]`, `[${ID},${ID}.0]`],
  ['{"type":"integer","format":"int64"}', ID, "18446744073709551615"],
])("%s takes %s and not %s", (schema, good, bad) => {
  expect([taken(schema, good), taken(schema, bad)]).toEqual([good, undefined]);
});

describe("a result with one meaning", () => {
  const tagged = (tag, type) => ({ properties: { tag: { const: tag }, of: { type } }, required: ["tag"] });
  const schema = {
    $defs: { row: ROW },
    type: "object",
    properties: {
      ok: { type: "boolean" },
      zip: { type: "string" },
      either: { type: ["string", "number"] },
      rows: { type: "array", items: { $ref: "#/$defs/row" } },
      note: { anyOf: [{ type: "number" }, { type: "null" }] },
      union: { oneOf: [tagged("n", "number"), tagged("s", "string")] },
      counts: { additionalProperties: { type: "integer" } },
    },
  };

  test.each([
    ['{"ok":"False","zip":"123","either":"5"}', '{"ok":false,"zip":"123","either":"5"}'],
    [`{"rows":"[{\\"id\\":\\"${ID}\\"}]"}`, `{"rows":[{"id":${ID}}]}`],
    ['{"ok":null,"note":null}', '{"note":null}'],
    ['{"union":{"tag":"n","of":"1"}}', '{"union":{"tag":"n","of":1}}'],
  ])("%s is taken", (given, meant) => expect(taken(schema, given)).toBe(meant));

  test.each([
    '{"zip":123}',
    '{"ok":"yes"}',
    '{"ok":1}',
    '{"note":""}',
    '{"note":"1,5"}',
    '{"note":"010"}',
    '{"rows":"[{\\"id\\":1}"}',
    '{"rows":[{"id":null}]}',
    '{"rows":[{"id":"1.5"}]}',
    '{"counts":{"a":null}}',
  ])("%s is not one", (given) => expect(taken(schema, given)).toBeUndefined());
});

test.each([
  { name: "row", strict: true, schema: ROW },
  { type: "json_schema", json_schema: { name: "row", schema: ROW } },
  { response_format: { type: "json_schema", json_schema: { name: "row", schema: ROW } } },
  { output_config: { format: { type: "json_schema", schema: ROW } } },
  { type: "function", function: { name: "row", parameters: ROW } },
  { name: "row", input_schema: ROW, cache_control: { type: "ephemeral" } },
  { properties: ROW.properties, required: ["id"] },
  { type: "OBJECT", properties: { id: { type: "INTEGER", required: true } } },
])("%j means the plain schema", (given) => expect(plainSchema(given)).toEqual(ROW));

test.each([
  [{ type: "string", enum: ["a"], nullable: true }, "null", '"b"'],
  [{ components: { schemas: { row: ROW } }, $ref: "#/components/schemas/row", nullable: true }, "null", "{}"],
  [{ $schema: "http://json-schema.org/draft-04/schema#", id: "n", minimum: 0, exclusiveMinimum: true }, "1", "0"],
  [{ type: "array", items: [{ type: "string" }], additionalItems: false }, '["a"]', '["a","b"]'],
  [{ type: "json_object" }, "{}", "[]"],
])("%j takes %s and not %s", (given, good, bad) => {
  const schema = text(plainSchema(given));
  expect([faultOf(schema), taken(schema, good), taken(schema, bad)]).toEqual([undefined, good, undefined]);
});

test.each([
  [{ title: "Person", example: { age: 31 } }, /"example" is not checked/],
  [{ name: "Ann", age: 31 }, /"name" is no keyword.*example/],
  [{ order: JSON.rawJSON(ID) }, /"order" is no keyword.*example/],
  [{ title: "Dune", format: "pdf", pages: 412 }, /"pages" is no keyword/],
  [{ id: { type: "integer" } }, /Fields go under "properties"/],
  [{ text: { type: "string" } }, /Fields go under "properties"/],
  [{ type: "object", city: "string" }, /Fields go under "properties"/],
  [{ properties: { home: { city: { type: "string" } } } }, /At \/properties\/home: "city"/],
  [{ type: "object", propertes: ROW.properties }, /Write "properties"/],
  [{ ...ROW, additional_properties: false }, /Write "additionalProperties"/],
  [{ type: "array", items: { tpye: "string" } }, /At \/items: .*Write "type"/],
  [{ type: "string", format: "datetime" }, /Write "date-time"/],
  [{ $defs: { row: ROW } }, /"\$ref": "#\/\$defs\/row"/],
  [{ name: "tool", inputSchema: ROW, outputSchema: ROW }, /"inputSchema" and "outputSchema"/],
  [{ $schema: "http://json-schema.org/draft-07/schema#", type: "array", prefixItems: [ROW] }, /not in the draft/],
])("%j is refused", (given, why) => expect(faultOf(text(plainSchema(given)))).toMatch(why));

test.each([
  {},
  { description: "Anything", "x-owner": { type: "string" } },
  { type: "object", properties: { schema: ROW, nullable: { type: "boolean" } }, propertyOrdering: ["schema"] },
  { type: "string", unique: true, ref: "User" },
  { type: "number", unit: "kg", example: 3, default: { nullable: true } },
])("%j stays as it is", (given) => {
  expect([plainSchema(given), faultOf(text(given))]).toEqual([given, undefined]);
});

test.each([
  [String.raw`^\d{3}\-\_\ \#$`, "123-_ #", "123-"],
  [String.raw`^[\w-.\:]+$`, "a-b.c:", "a b"],
  [String.raw`\A(?P<a>.)(?P=a)\Z`, "xx", "xxx"],
  ["(?i)^ab{,2}$", "ABB", "abbb"],
  ["(?x) ^a [ ] b$ # with a space", "a b", "ab"],
  [String.raw`^{[]a]}\p{L}$`, "{]}é", "{b}é"],
])("the pattern %s takes %s and not %s", (source, good, bad) => {
  expect([good, bad].map((value) => patternOf(source).test(value))).toEqual([true, false]);
});

test.each(["^[[:alpha:]]+$", String.raw`\h`, "a++"])("the pattern %s is not guessed at", (source) => {
  expect(() => patternOf(source)).toThrow(SyntaxError);
});
