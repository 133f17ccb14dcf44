import { expect, test } from "vitest";
import { importFiles } from "../testing/import.ts";
import { operationHelp } from "./help.ts";

const text = { type: "string" };
const object = (properties, required?) => ({ type: "object", properties, required });
const many = (count, schema) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`field_${n}`, schema]));
const withBody = (schema) => ({ parameters: [{ name: "body", in: "body", schema }] });

async function helpOf(post, depth?) {
  const description = { swagger: "2.0", consumes: ["application/json", "text/plain"], paths: { "/a": { post } } };
  const { catalog } = await importFiles({ "a.json": description });
  return operationHelp("x", catalog.operations[0], catalog, depth).join("\n");
}

test("a body with required fields is shown as required, once, and is in the example", async () => {
  expect((await helpOf(withBody(object({ note: text, name: text }, ["name"])))).split("\n").slice(2)).toEqual([
    "  body* object",
    "    name* string",
    "    note string",
    `Example: api call x post/a '{"body":{"name":"NAME"}}'`,
  ]);
});

test.each([
  [withBody(object({ draft: { type: "boolean" }, title: text })), '{"title":"TITLE"}'],
  [withBody(object({ units: { type: "object", example: "a=b" } }, ["units"])), '{"units":{}}'],
  [
    { parameters: ["string", "file"].map((type) => ({ name: type, in: "formData", type })) },
    '{"file":{"$file":"PATH"}}',
  ],
])("the example of a write has a body that does something: %#", async (post, body) => {
  expect(await helpOf(post)).toContain(`Example: api call x post/a '{"body":${body}}'`);
});

test("text that the description offers as text is still shown", async () => {
  const content = { "application/json": { schema: object({ name: text }) }, "text/plain": { schema: text } };
  const paths = { "/a": { post: { requestBody: { content } } } };
  const { catalog } = await importFiles({ "a.json": { openapi: "3.1.0", paths } });
  expect(operationHelp("x", catalog.operations[0], catalog)).toContain("As text/plain:");
});

test("fields show the values that their description gives", async () => {
  const help = await helpOf(
    withBody(
      object({
        units: { type: "array", items: text, example: ["code", "wiki"] },
        rights: { type: "object", additionalProperties: { enum: ["read", "write"] } },
        labels: { type: "object", additionalProperties: text, example: { team: "a" } },
        zone: { ...text, example: "eu-1" },
        kind: { enum: Object.keys(many(30, text)) },
      }),
    ),
  );
  expect(help).toContain('units list of string (e.g. ["code","wiki"])');
  expect(help).toContain('rights map of "read"|"write"');
  expect(help).toContain('labels map of string (e.g. {"team":"a"})');
  expect(help).toContain('zone string (e.g. "eu-1")');
  expect(help).toContain('|"field_29"\n');
});

test("an example that holds itself is cut", async () => {
  const yaml = "swagger: 2.0\npaths: {/a: {put: {parameters: [{name: b, in: body, schema: {example: &a [*a, *a]}}]}}}";
  const { catalog } = await importFiles({ "a.yaml": yaml });
  expect(operationHelp("x", catalog.operations[0], catalog)[2]).toMatch(/^ {2}body any \(e\.g\. \[\[\[.{1,300}$/);
});

test("size decides how deep help goes, and what is required comes first", async () => {
  const nested = { files: { type: "array", items: object({ content: text }) }, author: object({ email: text }) };
  const small = await helpOf(withBody(object(nested)));
  expect(small).toMatch(/ {6}content string.* {6}email string/s);
  expect(small).not.toContain("--depth");

  const large = withBody(object({ ...nested, ...many(40, object(many(10, text))) }, ["files"]));
  const cut = await helpOf(large);
  expect(cut).toMatch(/ {6}content string.*--depth 3$/s);
  expect(cut).not.toContain("email");
  expect(await helpOf(large, 3)).toContain("email");
});

test("a large result is told by its count and its basic fields", async () => {
  const post = { responses: { 200: { schema: object({ ...many(60, text), id: text }) } } };
  expect(await helpOf(post)).toMatch(
    /^Returns object with 61 fields \(--depth 3 lists them\), such as id, [^…]{1,200}$/m,
  );
  expect(await helpOf(post, 3)).toContain("  field_59 string");
});
