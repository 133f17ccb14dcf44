// From a description and a call's arguments to the request, with no server.
import { describe, expect, test } from "vitest";
import { operationHelp } from "../catalog/help.ts";
import { prepareCall } from "../prepare-call.ts";
import { importFiles } from "../testing/import.ts";
import { described } from "../testing/index.ts";

async function apiOf(description, others = {}) {
  const { catalog, security } = await importFiles({ "api.json": description, ...others }, "https://api.example/");
  const find = (id) => catalog.operations.find((operation) => operation.id === id);
  function send(id, args = {}) {
    const { mismatch, request } = prepareCall(Buffer.from(JSON.stringify(args)), find(id));
    if (mismatch) throw new Error(mismatch);
    const { method, url, headers, body } = request;
    const path = url.replace("https://api.example", "");
    return { method, path, headers, type: headers["content-type"], body: body?.toString() };
  }
  return { catalog, security, find, send, help: (id) => operationHelp("x", find(id), catalog).join("\n") };
}

const file = (text, more) => ({ $base64: btoa(text), ...more });
const takes = (...types) => ({ content: Object.fromEntries(types.map((type) => [type, {}])) });
const formOf = ({ body, headers }) => new Response(body, { headers }).formData();

describe("Swagger 2", async () => {
  const list = (name, where, collectionFormat) => ({ name, in: where, type: "array", items: {}, collectionFormat });
  const formats = ["csv", "ssv", "tsv", "pipes", "multi"];
  const lists = [list("ids", "path", "pipes"), list("x-ids", "header", "ssv"), list("usual", "query")];
  const title = { name: "title", in: "formData", type: "string", required: true };
  const pet = { schema: { $ref: "#/definitions/Pet" } };
  const api = await apiOf(
    {
      swagger: "2.0",
      basePath: "/v1",
      consumes: ["application/xml", "application/json"],
      produces: ["application/xml", "application/json"],
      securityDefinitions: { key: { type: "apiKey", in: "query", name: "key" }, login: { type: "basic" } },
      definitions: { $ref: "definitions.yaml" },
      paths: {
        "/lists/{ids}": {
          get: { operationId: "lists", parameters: [...lists, ...formats.map((one) => list(one, "query", one))] },
        },
        "/pets": {
          parameters: [{ $ref: "parts/shared.yaml#/pet" }],
          post: { operationId: "add", responses: { 201: pet, 404: { $ref: "#/responses/Lost" } } },
          put: { operationId: "broken", parameters: [{ name: "a", in: "cookie" }] },
        },
        "/forms": {
          post: {
            operationId: "form",
            parameters: [title, list("tags", "formData"), list("ids", "formData", "multi")],
          },
          put: {
            operationId: "upload",
            parameters: [title, list("tags", "formData"), { name: "photo", in: "formData", type: "file" }],
          },
        },
      },
    },
    {
      "definitions.yaml": "Pet: {required: [name], properties: {name: {type: string}}}",
      "parts/shared.yaml": "pet: {name: pet, in: body, required: true, schema: {$ref: '../definitions.yaml#/Pet'}}",
    },
  );

  test("every collectionFormat", () => {
    const names = ["ids", "x-ids", "usual", ...formats];
    const { path, headers } = api.send("lists", Object.fromEntries(names.map((name) => [name, ["a", 1]])));
    expect(path).toBe("/v1/lists/a%7C1?usual=a,1&csv=a,1&ssv=a%201&tsv=a%091&pipes=a|1&multi=a&multi=1");
    expect(headers["x-ids"]).toBe("a 1");
  });

  test("a body from another file, with the description's media types and security", () => {
    expect(api.send("add", { body: { name: "Rex" } })).toMatchObject({
      headers: { accept: "application/json", "content-type": "application/json" },
      body: '{"name":"Rex"}',
    });
    expect(api.help("add")).toMatch(/body\* object\n {4}name\* string\n.*Returns object with name/s);
    expect(api.security.schemes.map(({ placement }) => placement.scheme)).toEqual(["query", "basic"]);
    expect(api.catalog.skipped).toMatchObject([
      { id: "broken", cause: expect.stringContaining("put/parameters/0/in") },
    ]);
  });

  test("forms, with a file or without", async () => {
    const fields = { title: "a b", tags: ["x", "y"] };
    expect(api.send("form", { body: { ...fields, ids: [1, 2] } })).toMatchObject({
      type: "application/x-www-form-urlencoded",
      body: "title=a%20b&tags=x%2Cy&ids=1&ids=2",
    });
    expect(() => api.send("form")).toThrow("Missing: body");
    expect(api.help("upload")).toContain("    photo file");
    const form = await formOf(api.send("upload", { body: { ...fields, photo: file("PNG") } }));
    expect([form.getAll("tags"), await form.get("photo").text()]).toEqual([["x,y"], "PNG"]);
  });
});

describe("OpenAPI 3.2", async () => {
  const whole = (type) => [{ name: "q", in: "querystring", ...takes(type) }];
  const lines = { $ref: "#/components/mediaTypes/Lines" };
  const parts = { prefixEncoding: [{ contentType: "text/html" }], itemEncoding: { contentType: "image/png" } };
  const paths = {
    "/a": {
      query: { operationId: "find", parameters: whole("application/x-www-form-urlencoded") },
      get: {
        operationId: "json",
        parameters: [...whole("application/json"), { name: "c", in: "cookie", style: "cookie" }],
      },
      post: {
        operationId: "lines",
        requestBody: { content: { "application/jsonl": lines, "application/json-seq": lines } },
        responses: { 200: { content: { "text/event-stream": lines } } },
      },
      put: { operationId: "parts", requestBody: { content: { "multipart/related; type=text/html": parts } } },
      additionalOperations: { COPY: {}, "GET /b": {}, connect: {} },
    },
  };
  const mediaTypes = { Lines: { itemSchema: { properties: { n: { type: "integer" } } } } };
  const api = await apiOf(described(paths, { openapi: "3.2.0", components: { mediaTypes } }));

  test("QUERY reads, and a further method writes", () => {
    expect(["find", "copy/a"].map((id) => [api.send(id).method, api.find(id).writes])).toEqual([
      ["QUERY", false],
      ["COPY", true],
    ]);
    expect(api.catalog.skipped.map(({ route }) => route)).toEqual(["GET /b /a", "connect /a"]);
  });

  test("a whole query, and cookies as they are", () => {
    expect(api.send("find", { q: { a: "1 + 2", b: [1, 2] } }).path).toBe("/a?a=1%20%2B%202&b=1&b=2");
    const { path, headers } = api.send("json", { q: { n: [1] }, c: { a: "x%2C y!", b: 42 } });
    expect([path, headers.cookie]).toEqual(["/a?%7B%22n%22%3A%5B1%5D%7D", "a=x%2C y!; b=42"]);
    expect(() => api.send("json", { c: "a; admin=1" })).toThrow("percent-encode ;");
  });

  test("sequences", () => {
    const body = [{ n: 1 }, { n: 2 }];
    expect(api.help("lines")).toMatch(/body list of object\n {4}n integer.*Returns list of object with n/s);
    expect(api.send("lines", { body }).body).toBe('{"n":1}\n{"n":2}\n');
    expect(api.send("lines", { body, content_type: "application/json-seq" }).body).toBe('\x1E{"n":1}\n\x1E{"n":2}\n');
    const sent = api.send("parts", { body: ["<p>", file("PNG")] });
    const [, boundary] = /^multipart\/related; type=text\/html; boundary=(.+)/.exec(sent.type);
    expect(sent.body.replaceAll(boundary, "B").replaceAll("\r\n", "|")).toBe(
      "--B|Content-Type: text/html||<p>|--B|Content-Type: image/png||PNG|--B--|",
    );
  });
});

describe("media types", async () => {
  const [PATCH, MERGE, APPLY] = ["json-patch+json", "merge-patch+json", "apply-patch+yaml"].map(
    (one) => `application/${one}`,
  );
  const [JSON_TYPE, XML, PARTS] = ["application/json", "application/xml", "multipart/form-data"];
  const operations = {
    patch: { requestBody: takes(PATCH, MERGE, APPLY), responses: { 200: takes("text/x-diff", JSON_TYPE) } },
    put: { requestBody: takes(PATCH) },
    post: { requestBody: takes(XML, PATCH, JSON_TYPE, PARTS, "image/png", "image/jpeg", "text/*") },
    get: { parameters: [{ name: "accept", in: "query" }], responses: { 200: takes(JSON_TYPE, XML) } },
  };
  const api = await apiOf(described({ "/a": operations }));
  const steps = [{ op: "remove", path: "/a" }];

  test.each([
    ["patch/a", { a: 1 }, MERGE],
    ["patch/a", steps, PATCH],
    ["patch/a", "a: 1", APPLY],
    ["post/a", { a: 1 }, JSON_TYPE],
    ["post/a", [{ a: 1 }], JSON_TYPE],
    ["post/a", steps, PATCH],
    ["post/a", "<a/>", XML],
    ["post/a", { photo: file("") }, PARTS],
    ["post/a", file("", { filename: "a.JPG" }), "image/jpeg"],
    ["post/a", file("", { type: "text/csv" }), "text/csv"],
  ])("%s sends %j as %s", (id, body, expected) => {
    expect(api.send(id, { body }).type.split(";")[0]).toBe(expected);
  });

  test("a caller chooses, and help says how", () => {
    expect(api.send("patch/a", { body: { a: 1 }, "Content-Type": APPLY, accept: "text/x-patch" })).toMatchObject({
      headers: { "content-type": APPLY, accept: "text/x-patch" },
      body: '{"a":1}',
    });
    expect(api.send("get/a", { accept: "1", "header.accept": XML })).toMatchObject({
      path: "/a?accept=1",
      headers: { accept: XML },
    });
    expect(api.help("get/a")).toContain(`  header.accept "${JSON_TYPE}"|"${XML}"`);
    expect(api.help("patch/a")).toContain(`  content_type "${MERGE}"|"${PATCH}"|"${APPLY}"`);
    expect(api.help("patch/a")).toContain(`As ${PATCH}:\n  body list of object\n    op* "add"|`);
  });

  test.each([
    ["put/a", { body: { a: 1 } }, "JSON Patch, which is a list"],
    ["patch/a", { body: {}, content_type: "application/x-www-form-urlencoded" }, `must be one of: ${MERGE}, `],
    ["patch/a", { accept: "a/b\r\nx-admin: 1" }, "must be a media type"],
    ["get/a", { content_type: XML }, "has no parameter content_type"],
  ])("%s refuses %j", (id, args, message) => {
    expect(() => api.send(id, args)).toThrow(message);
  });
});

describe("slashes in a path", async () => {
  const get = (operationId, more) => ({ get: { operationId, parameters: [{ name: "name", in: "path", ...more }] } });
  const paths = {
    "/plain/{name}": get("plain"),
    "/reserved/{name}": get("reserved", { allowReserved: true }),
    "/reserved/{+name}/history": get("history"),
    "/reserved/{name}:export": get("export", { "x-multi-segment": true }),
    "/reserved/admin/{name}": get("skipped", { in: "nowhere" }),
    "/bucket/{name+}": get("bucket"),
    "/books/{name=shelves/*/books/*}": get("book"),
    "/topics/{name}": get("topic", { schema: { pattern: "^projects/[^/]+/topics/[^/]+$" } }),
    "/arn/{name}": get("arn", { schema: { pattern: "^arn:aws:.*/.*$" } }),
    "/v1beta/{name}": get("google"),
  };
  const api = await apiOf(described(paths, { servers: [{ url: "https://pubsub.googleapis.com/" }] }));

  test.each([
    ["plain", "a/b", "/plain/a%2Fb"],
    ["arn", "a/b", "/arn/a%2Fb"],
    ["reserved", "a/b c?#;%41:@", "/reserved/a/b%20c%3F%23%3B%2541:@"],
    ["history", "/a/b", "/reserved/a/b/history"],
    ["export", "a/b", "/reserved/a/b:export"],
    ["bucket", "a/b/", "/bucket/a/b/"],
    ["book", "shelves/1/books/2", "/books/shelves/1/books/2"],
    ["topic", "projects/p/topics/t", "/topics/projects/p/topics/t"],
    ["google", "projects/p", "/v1beta/projects/p"],
  ])("%s sends %s", (id, name, path) => {
    expect(api.send(id, { name }).path).toBe(path);
  });

  test.each([
    ...["../a", "a/..", "a/./b", "a/%2e%2E/b", "a\\..\\b", "a/..;/b"].map((name) => ["reserved", name, "as a step"]),
    ["reserved", "a//b", "an empty step"],
    ["reserved", "a/b/History/", "another operation: history"],
    ["reserved", "a/b\\history", "another operation: history"],
    ["reserved", "a/b:export", "another operation: export"],
    ["reserved", "admin/keys", "another operation: skipped"],
    ["topic", "projects/p/subscriptions/s", "must have the form /topics/projects/*/topics/*"],
  ])("%s refuses %s", (id, name, message) => {
    expect(() => api.send(id, { name })).toThrow(message);
  });
});
