import { expect, test } from "vitest";
import { importFiles } from "../testing/import.ts";
import { described } from "../testing/site.ts";
import { functionFor } from "./functions.ts";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });

async function functionOf(schema, { schemas = {}, parameters = [], count = 1 } = {}) {
  const post = { operationId: "make", summary: "Make one", description: "It is billed.", parameters };
  const requestBody = { content: { "application/json": { schema } } };
  const { catalog } = await importFiles({
    "api.json": described({ "/things": { post: { ...post, requestBody } } }, { components: { schemas } }),
  });
  return functionFor("shop", catalog.operations[0], catalog.shapes, count);
}

const bodyOf = async (...given) => (await functionOf(...given)).parameters.properties.body;

test("a function says what it is, and holds only keywords that every provider takes", async () => {
  const properties = {
    id: { type: "string", readOnly: true },
    size: { type: ["integer", "null"], enum: [1, 2], default: 1, format: "int64" },
    kind: { enum: ["a", "b", null] },
    when: { type: "string", format: "date", description: "The day", pattern: "^2" },
    tags: { type: "array" },
    labels: { type: "object", additionalProperties: { type: "string" } },
    owner: { oneOf: [{ type: "string" }, { allOf: [ref("User")] }] },
  };
  const schemas = { User: { properties: { name: { type: "string" } }, required: ["name", "absent"] } };
  const made = await functionOf({ properties, required: ["id", "kind"] }, { schemas });
  expect(made.description).toBe("shop.make (POST /things, writes): Make one. It is billed.");
  expect(made.parameters).toEqual({
    type: "object",
    required: ["body"],
    properties: {
      body: {
        type: "object",
        required: ["kind"],
        properties: {
          size: { type: "integer", description: "default 1; one of 1, 2" },
          kind: { type: "string", enum: ["a", "b"] },
          when: { type: "string", description: "The day (date)" },
          tags: { type: "array", items: {} },
          labels: { type: "object", description: "any keys, with values of the type string" },
          owner: {
            anyOf: [
              { type: "string" },
              { type: "object", properties: { name: { type: "string" } }, required: ["name"] },
            ],
          },
        },
      },
    },
  });
});

test("a schema that holds itself is spelled out once", async () => {
  const schemas = { Node: { properties: { children: { type: "array", items: ref("Node") } } } };
  expect((await bodyOf(ref("Node"), { schemas })).properties.children.items).toEqual({
    type: "object",
    description: "of the same form as the one that holds it",
  });
});

test.each([
  [1, 6_000],
  [100, 1_200],
])(
  "of %i operations, one that multiplies or is wide fits %i characters, and keeps what is required",
  async (count, room) => {
    const fields = (length, schema) => Object.fromEntries(Array.from({ length }, (_, at) => [`field${at}`, schema]));
    const levels = Array.from({ length: 30 }, (_, at) => [
      `L${at}`,
      { properties: fields(9, at < 29 ? ref(`L${at + 1}`) : {}) },
    ]);
    const schemas = Object.fromEntries(levels);
    const wide = { properties: fields(3_000, { type: "string" }), required: ["field2999"] };
    const [deep, broad] = [await bodyOf(ref("L0"), { schemas, count }), await bodyOf(wide, { count })];
    expect(Math.max(JSON.stringify(deep).length, JSON.stringify(broad).length)).toBeLessThan(room);
    expect([Object.keys(deep.properties).length, broad.required, broad.description]).toEqual([
      9,
      ["field2999"],
      expect.stringMatching(/^also field/),
    ]);
  },
);

test("arguments get names that providers take, which lead back to their own", async () => {
  const names = ["$top", "filter[a]", "filter_a", "名前", "x".repeat(70), "__proto__"];
  const parameters = names.map((name) => ({ name, in: "query", required: true }));
  const made = await functionOf({}, { parameters });
  const shown = Object.keys(made.parameters.properties).slice(0, -1);
  expect(shown.filter((name) => !/^[\w.-]{1,64}$/.test(name))).toEqual([]);
  expect([shown[0], made.parameters.required]).toEqual(["top", shown]);
  expect(shown.map((name) => new Map(made.renamed).get(name) ?? name)).toEqual(names);
});
