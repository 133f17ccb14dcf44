import { expect, test } from "vitest";
import { operationHelp } from "../catalog/help.ts";
import { importFiles } from "../testing/import.ts";
import { described } from "../testing/index.ts";

const YAML = `openapi: 3.0.3
info: {title: Pets, version: 1}
paths:
  /pets/{id}:
    get:
      operationId: getPet
      summary: Find a pet
      parameters:
        - name: id
          in: path
          schema: {type: integer}
      responses:
        200:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Pet"
components:
  schemas:
    Pet:
      properties:
        name: {type: string}
`;

const helpOf = ({ catalog }, depth, index = 0) =>
  operationHelp("x", catalog.operations[index], catalog, depth).join("\n");
const withBody = (schema, schemas) =>
  described(
    { "/a": { post: { requestBody: { required: true, content: { "application/json": { schema } } } } } },
    { components: { schemas } },
  );
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });

test("a description gives the same help however it was saved", async () => {
  const expected = [
    "x getPet  GET /pets/{id}  Find a pet",
    "Arguments (* required):",
    "  id* integer",
    "Returns object with name",
    `Example: api call x getPet '{"id":1}'`,
  ].join("\n");
  const saved = [
    YAML,
    `\uFEFF${YAML}`,
    YAML.replaceAll("\n", "\r\n"),
    `---\n${YAML}`,
    YAML.replace("3.0.3", "3.0"),
    YAML.replace("3.0.3", "3.2.0").replace("get:", "GET:"),
    YAML.replace("{type: integer}", "{\n            type: integer\n          }"),
  ];
  for (const text of saved) expect(helpOf(await importFiles({ "pets.yaml": text }))).toBe(expected);
});

test.each([
  ["bad indentation", YAML.replace("      summary", "     summary"), /^pets.yaml:7:6: not valid YAML/],
  ["a repeated key", YAML.replace("summary", "operationId"), /^pets.yaml:7:7: not valid YAML: duplicated/],
  [
    "a parameter in no place",
    YAML.replace("in: path", "in: body"),
    /^pets.yaml:10:11: at .*parameters\/0\/in: expected one of/,
  ],
  [
    "a parameter with no name",
    YAML.replace("name: id", "nam: id"),
    /^pets.yaml:9:11: at .*parameters\/0\/name: it is missing/,
  ],
  ["a path with no slash", YAML.replace("/pets", "pets"), /^pets.yaml:4:3: .*must start with \//],
  ["no paths", "openapi: 3.1.0\ninfo: {}\n", "pets.yaml: at /paths: it is missing."],
  ["a missing comma", '{\n  "openapi": "3.1.0"\n  "info": {}\n}', "pets.yaml:3:3: not valid JSON: comma expected."],
  ["JSON that is cut off", '{\n  "openapi": "3.1.0", "info": {', /^pets.yaml:2:32: not valid JSON/],
  [
    "a fault in JSON",
    JSON.stringify(described({ "/a": { get: [] } }), null, "\t"),
    /^pets.yaml:9:5: at \/paths\/~1a\/get: expected object/,
  ],
  ["Swagger 1", 'swagger: "1.2"', /^pets.yaml:1:1: .*and it is 1.2/],
  ["a later version", YAML.replace("3.0.3", "4.0.0"), /must be Swagger 2.0 or OpenAPI 3.0 to 3.2, and it is 4.0.0/],
  ["a comment before JSON", "// pets\n{}", "pets.yaml:1:1: not valid JSON: invalid comment token."],
  ["a web page", "<!doctype html>", /is HTML/],
  ["another kind of file", "name: cuebus", /not an OpenAPI description/],
  ["nothing", "\n", /is empty/],
  ["UTF-16", Buffer.from(`\uFEFF${YAML}`, "utf16le"), /Save it as UTF-8/],
  [
    "a circle of references",
    described({ "/a": { $ref: "#/paths/~1b" }, "/b": { $ref: "#/paths/~1a" } }),
    /round in a circle/,
  ],
])("a broken description is refused with the place of the fault: %s", async (_, content, message) => {
  await expect(importFiles({ "pets.yaml": content })).rejects.toThrow(message);
});

const nothing = { $ref: "#/nothing" };
const json = (schema) => ({ content: { "application/json": { schema } } });

test("a fault skips its operation alone, and is named with its place", async () => {
  const paths = {
    "/a": { get: { operationId: "same", parameters: [nothing] }, put: { operationId: "same" }, trace: {} },
    "/b": { post: { requestBody: json(nothing) }, put: { requestBody: { $ref: "lost.yaml" } }, get: 7 },
    "/c": { $ref: import.meta.url },
    "/d": { get: { $ref: "broken.yaml" }, put: { parameters: [{ name: "q", in: "query", schema: "string" }] } },
    e: { get: {} },
  };
  const { catalog } = await importFiles({ "a.json": JSON.stringify(described(paths), null, 1), "broken.yaml": "a: [" });
  expect(catalog.operations.map(({ id }) => id)).toEqual(["same-2"]);
  expect(catalog.skipped.map(({ id, route, cause }) => `${id} (${route}) ${cause}`)).toEqual([
    "same (GET /a) a.json:13:8: at /paths/~1a/get/parameters/0/$ref: there is nothing at #/nothing.",
    expect.stringMatching(/^trace\/a .*a.json:20:5: .*would echo the credential/),
    expect.stringMatching(/^get\/b .*expected object/),
    expect.stringMatching(/^put\/b .*lost.yaml cannot be read: It was not sent/),
    expect.stringMatching(/^post\/b .*schema\/\$ref: there is nothing/),
    expect.stringMatching(/^\/c \(\/c\) .*It was not sent/),
    expect.stringMatching(/^get\/d .* broken.yaml:1:5: not valid YAML/),
    expect.stringMatching(/^put\/d .*a schema must be an object/),
    expect.stringMatching(/^gete .*must start with \//),
  ]);
});

test("a fault in what no call needs costs nothing", async () => {
  const post = {
    description: { $ref: "words.md" },
    parameters: [{ name: "q", in: "query", required: "true" }],
    requestBody: json({ properties: { lost: nothing, word: "string" } }),
    responses: { 200: json({ $ref: "lost.yaml" }), 201: nothing, 404: { $ref: "https://elsewhere.example/a.yaml" } },
  };
  const imported = await importFiles({ "a.json": described({ "/a": { post }, "/b": null }, { info: undefined }) });
  expect(imported.catalog.skipped).toEqual([]);
  expect(helpOf(imported)).toContain(
    "  q* any\n  body object\n    lost any: (its schema, #/nothing, cannot be read)\n    word any\nReturns any",
  );
});

test("a reference may stand for a map of properties, and a property may be named $ref", async () => {
  const schemas = { Fields: { ids: { type: "string" }, $ref: { type: "boolean" } } };
  const imported = await importFiles({ "a.json": withBody({ required: ["ids"], properties: ref("Fields") }, schemas) });
  expect(helpOf(imported)).toContain("  body* object\n    ids* string\n    $ref boolean\n");
});

test("files are found by their $self, beside the one that refers to them", async () => {
  const parameters = [{ $ref: "shared/limit#/limit" }, { $ref: "https://specs.example/v1/api#/x-page" }];
  const more = { openapi: "3.2.0", $self: "https://specs.example/v1/api", "x-page": { name: "page", in: "query" } };
  const imported = await importFiles({
    "specs/api.json": described({ "/a": { get: { parameters } } }, more),
    "specs/shared/limit.yaml": "$self: https://specs.example/v1/shared/limit\nlimit: {$ref: '../api#/x-page'}",
  });
  expect([imported.catalog.skipped, helpOf(imported)]).toEqual([[], expect.stringContaining("  page any")]);
});

test.each([
  [
    '{"openapi":"3.1.0","paths":{"/{id}":{"get":{"parameters":[{"name":"id","in":"path","schema":{"type":"integer","enum":[9007199254740993]}}]}}}}',
  ],
  [
    "swagger: 2.0\npaths: {'/{id}': {get: {parameters: [{name: id, in: path, type: integer, enum: [9007199254740993]}]}}}",
  ],
])("help keeps the digits of a 64-bit number: %s", async (text) => {
  expect(helpOf(await importFiles({ "a.yaml": text }))).toMatch(/id\* 9007199254740993\n.*{"id":9007199254740993}/);
});

test("aliases that multiply without end are refused", async () => {
  const bomb = YAML.replace('$ref: "#/components/schemas/Pet"', "&all {allOf: [*all, *all, *all, *all]}");
  await expect(importFiles({ "pets.yaml": bomb })).rejects.toThrow(/aliases spelled out/);
});

test("files refer to each other, and a fault names the file that it is in", async () => {
  const files = {
    "api/root.json": described({ "/pets": { $ref: "paths/my%20pets.yaml" } }),
    "api/paths/my pets.yaml": "get:\n  parameters:\n    - $ref: '../../common.yaml#/limit'",
    "common.yaml":
      "limit:\n  name: limit\n  in: query\n  schema: {$ref: '#/count'}\ncount: {type: integer, maximum: 9}",
  };
  expect(helpOf(await importFiles(files))).toContain("  limit integer (..9)");
  const broken = { ...files, "common.yaml": files["common.yaml"].replace("query", "qurey") };
  await expect(importFiles(broken)).rejects.toThrow(/^common.yaml:3:3: at \/limit\/in/);
});

test("schemas that refer to each other are imported, and their help stays short", async () => {
  const names = Array.from({ length: 40 }, (_, n) => `Node${n}`);
  const properties = Object.fromEntries(names.map((name) => [name.toLowerCase(), ref(name)]));
  const schemas = Object.fromEntries(
    names.map((name) => [name, { allOf: [ref(name)], required: ["node0"], properties }]),
  );
  const imported = await importFiles({ "a.json": withBody(ref("Node0"), schemas) });
  expect(helpOf(imported).length).toBeLessThan(2_000);
  expect(helpOf(imported)).toContain("    node39 object");
  expect(helpOf(imported, 8)).toContain("(the fields of Node0, as above)");
  expect(helpOf(imported, 8).split("\n").length).toBeLessThan(430);
});

test("help merges allOf, shows choices, and leaves out what only the server sets", async () => {
  const schemas = {
    Base: {
      $anchor: "base",
      required: ["id", "name"],
      properties: { id: { readOnly: true }, name: { type: ["string", "null"] } },
    },
    Size: { anyOf: [{ enum: ["s", "it's"] }, { type: "null" }] },
  };
  const schema = {
    allOf: [
      { $ref: "#base" },
      { required: ["size"], properties: { size: ref("Size"), tags: { items: { type: "string" } } } },
    ],
  };
  expect(helpOf(await importFiles({ "a.json": withBody(schema, schemas) })).split("\n")).toEqual([
    "x post/a  POST /a  [writes]",
    "Arguments (* required):",
    "  body* object",
    "    name* string",
    `    size* "s"|"it's"`,
    "    tags list of string",
    `Example: api call x post/a '{"body":{"name":"NAME","size":"s"}}'`,
  ]);
});

test("every operation gets a name of its own that is safe in a shell", async () => {
  const get = (operationId) => ({ get: { operationId } });
  const paths = {
    "/a": get("List all; rm"),
    "/b": get("same"),
    "/c": get("same"),
    "/d/{id}": get(),
    "/e": get("--help"),
  };
  const { catalog } = await importFiles({ "a.json": described(paths) });
  expect(catalog.operations.map(({ id }) => id)).toEqual(["List-all-rm", "same", "same-2", "get/d/id", "help"]);
});

test.each([
  [
    [{ url: "https://{region}.example/v{n}/", variables: { region: { default: "eu" }, n: { default: 2 } } }],
    "",
    "https://eu.example/v2",
  ],
  [[{ url: "https://api.example/v1" }], "https://proxy.example", "https://proxy.example"],
  [[{ url: "/v1" }], "https://proxy.example", "https://proxy.example/v1"],
  [[{ url: "/v1" }], "https://proxy.example/v2/", "https://proxy.example/v2"],
  [[{ url: "/v1" }], "", /servers\/0\/url: the server \/v1 is not a whole HTTP URL. Give --base-url/],
  [[{ url: "https://{region}.example" }], "", /has no default/],
  [undefined, "", /names no server/],
])("the servers %j with the base URL %j", async (servers, baseUrl, expected) => {
  const importing = importFiles({ "a.json": described({ "/a": { get: {} } }, { servers }) }, baseUrl);
  if (typeof expected === "string") expect((await importing).servers).toEqual([expected]);
  else await expect(importing).rejects.toThrow(expected);
});

test("the credential goes where the operations ask for it", async () => {
  const securitySchemes = { login: { type: "oauth2" }, key: { type: "apiKey", in: "header", name: "X-Key" } };
  const api = described({ "/a": { get: { security: [{ key: [] }] } } }, { components: { securitySchemes } });
  expect((await importFiles({ "api.json": api })).security.schemes).toContainEqual(
    expect.objectContaining({ placement: { scheme: "header", name: "X-Key" } }),
  );
});
