// What arrives at a server, for each way that a description can ask for it.
import { afterAll, expect, test } from "vitest";
import { described, startRig, startSite } from "../testing/index.ts";

const [rig, site] = await Promise.all([startRig(), startSite()]);
afterAll(() => Promise.all([rig.stop(), site.stop()]));
const tenant = rig.newTenant();
const task = await tenant.newTask({ approve: "never" });

async function send(path, operation, args, method = "post") {
  await tenant.registerOpenApi(
    "x",
    described({ [path]: { [method]: { operationId: "op", ...operation } } }),
    `${site.url}/v1`,
  );
  const before = site.requests.length;
  const reply = await task.call("x", "op", args);
  return { ...site.requests[before], reply };
}

const VALUES = { one: "blue", list: ["blue", "black"], object: { R: 100, G: 200 } };

// The specification's table of styles.
test.each([
  ["path", undefined, undefined, ["blue", "blue,black", "R,100,G,200"]],
  ["path", "simple", true, ["blue", "blue,black", "R=100,G=200"]],
  ["path", "label", false, [".blue", ".blue,black", ".R,100,G,200"]],
  ["path", "label", true, [".blue", ".blue.black", ".R=100.G=200"]],
  ["path", "matrix", false, [";one=blue", ";list=blue,black", ";object=R,100,G,200"]],
  ["path", "matrix", true, [";one=blue", ";list=blue;list=black", ";R=100;G=200"]],
  ["query", undefined, undefined, ["one=blue", "list=blue&list=black", "R=100&G=200"]],
  ["query", "form", false, ["one=blue", "list=blue,black", "object=R,100,G,200"]],
  ["query", "spaceDelimited", false, ["one=blue", "list=blue%20black", "object=R%20100%20G%20200"]],
  ["query", "pipeDelimited", false, ["one=blue", "list=blue|black", "object=R|100|G|200"]],
  ["header", undefined, undefined, ["blue", "blue,black", "R,100,G,200"]],
  ["header", "simple", true, ["blue", "blue,black", "R=100,G=200"]],
  ["cookie", "form", false, ["one=blue", "list=blue,black", "object=R,100,G,200"]],
])("parameters in the %s, with style %s and explode %s", async (where, style, explode, expected) => {
  const parameters = Object.keys(VALUES).map((name) => ({ name, in: where, style, explode }));
  const { url, headers } = await send(
    where === "path" ? "/{one}/{list}/{object}" : "/a",
    { parameters },
    VALUES,
    "get",
  );
  if (where === "path") expect(url).toBe(`/v1/${expected.join("/")}`);
  if (where === "query") expect(url).toBe(`/v1/a?${expected.join("&")}`);
  if (where === "header") expect([headers.one, headers.list, headers.object]).toEqual(expected);
  if (where === "cookie") expect(headers.cookie).toBe(expected.join("; "));
});

test("deep objects, JSON content, reserved characters and values that are false", async () => {
  const parameters = [
    { name: "deep", in: "query", style: "deepObject", explode: true },
    { name: "json", in: "query", content: { "application/json": {} } },
    { name: "raw", in: "query", allowReserved: true },
    ...["page[size]", "flag", "empty", "absent"].map((name) => ({ name, in: "query" })),
  ];
  const args = {
    deep: { a: 1, b: { c: ["x"] } },
    json: { a: [1] },
    raw: "a/b:c&d#e",
    "page[size]": 0,
    flag: false,
    empty: "",
    absent: null,
  };
  expect((await send("/a", { parameters }, args)).url).toBe(
    "/v1/a?deep%5Ba%5D=1&deep%5Bb%5D%5Bc%5D%5B0%5D=x&json=%7B%22a%22%3A%5B1%5D%7D&raw=a/b:c%26d%23e&page%5Bsize%5D=0&flag=false&empty=",
  );
});

test("a value stays a value", async () => {
  const parameters = [
    { name: "id", in: "path" },
    { name: "id", in: "query" },
    { name: "x-note", in: "header" },
  ];
  const given = { id: "a/b?c#$&{id} é", "query.id": { "k&admin": "1&x=2" } };
  expect((await send("/a/{id}/z", { parameters }, given)).url).toBe(
    "/v1/a/a%2Fb%3Fc%23%24%26%7Bid%7D%20%C3%A9/z?k%26admin=1%26x%3D2",
  );
  for (const args of [
    { id: ".." },
    { id: "." },
    { id: "" },
    { id: "../admin" },
    { id: "a", "x-note": "a\r\nx-admin: 1" },
  ]) {
    const { reply, url } = await send("/a/{id}/z", { parameters }, args);
    expect([reply.status, reply.call.outcome, url]).toEqual([400, "refused", undefined]);
  }
});

const bodyOf = (type, encoding) => ({ requestBody: { content: { [type]: { encoding } } } });

test("a 64-bit number keeps its digits", async () => {
  const { url, body } = await send(
    "/{id}",
    bodyOf("application/json"),
    '{"id":9007199254740993,"body":{"n":[12345678901234567891]}}',
  );
  expect([url, String(body)]).toEqual(["/v1/9007199254740993", '{"n":[12345678901234567891]}']);
});

test("a form", async () => {
  const encoding = { meta: { style: "deepObject", explode: true }, csv: { explode: false } };
  const fields = {
    name: "a b&c",
    code: "1e3",
    tags: ["x", "y"],
    csv: [1, 2],
    address: { city: "Köln" },
    meta: { k: "v" },
  };
  const { headers, body } = await send("/a", bodyOf("application/x-www-form-urlencoded", encoding), { body: fields });
  expect(headers["content-type"]).toBe("application/x-www-form-urlencoded");
  expect([...new URLSearchParams(String(body))].map((pair) => pair.join("="))).toEqual([
    "name=a b&c",
    "code=1e3",
    "tags=x",
    "tags=y",
    "csv=1,2",
    'address={"city":"Köln"}',
    "meta[k]=v",
  ]);
});

test("a multipart body with files", async () => {
  const bytes = Buffer.from([0, 255, 13, 10, 128]);
  const file = { $base64: bytes.toString("base64"), filename: 'a"\r\n.png' };
  const fields = { title: "Ünï", tags: ["x", "y"], meta: { a: 1 }, picture: file };
  const { headers, body } = await send("/a", bodyOf("multipart/form-data", { picture: { contentType: "image/png" } }), {
    body: fields,
  });
  const form = await new Response(body, { headers }).formData();
  expect([form.get("title"), form.getAll("tags"), form.get("meta")]).toEqual(["Ünï", ["x", "y"], '{"a":1}']);
  expect(String(body)).toContain('name="meta"\r\nContent-Type: application/json\r\n');
  const picture = form.get("picture");
  expect([picture.name, picture.type, Buffer.from(await picture.bytes())]).toEqual([file.filename, "image/png", bytes]);
});

test("text and bytes are sent as they are", async () => {
  expect(String((await send("/a", bodyOf("text/csv"), { body: "a,b\n" })).body)).toBe("a,b\n");
  const { headers, body } = await send("/a", bodyOf("image/*"), { body: { $base64: "AP8=", type: "image/gif" } });
  expect([headers["content-type"], body]).toEqual(["image/gif", Buffer.of(0, 255)]);
  expect((await send("/a", bodyOf("application/xml"), { body: { a: 1 } })).reply.text).toMatch(/give it as a string/);
});

test("an agent that asks for a skipped operation is told why, however many there are", async () => {
  const broken = Array.from({ length: 101 }, (_, n) => [`/${n}`, { get: { parameters: [{ $ref: "#/lost" }] } }]);
  const paths = { ...Object.fromEntries(broken), "/a": { get: { operationId: "get-100" } } };
  const { skipped } = await tenant.registerOpenApi("holes", described(paths), site.url);
  expect([skipped.count, skipped.first.length]).toEqual([101, 100]);
  const { status, text } = await task.call("holes", "get/100");
  expect([status, text]).toEqual([404, expect.stringMatching(/get\/100 cannot be called.*nothing at #\/lost/)]);
  expect(await task.text({ type: "list", api: "holes" })).toMatch(/holes get\/100 {2}GET \/100 {2}\[skipped] api.json/);
});

test("relative servers and references are resolved against where the description was found", async () => {
  const paths = { "/a": { get: { operationId: "a" } }, "/b": { $ref: "b.yaml" } };
  const files = {
    "/docs/v2/api.json": described(paths, { servers: [{ url: "../../api/v2" }] }),
    "/docs/v2/b.yaml": "servers: [{url: /other}]\nget: {operationId: b}",
  };
  const docs = await startSite(({ url }, response) =>
    url === "/latest" ? void response.writeHead(302, { location: "/docs/v2/api.json" }).end() : (files[url] ?? "ok"),
  );
  await tenant.register("docs", { kind: "openapi", files: [], url: `${docs.url}/latest` });
  await task.call("docs", "a");
  await task.call("docs", "b");
  docs.stop();
  expect(docs.requests.slice(-2).map(({ url }) => url)).toEqual(["/api/v2/a", "/other/b"]);
});
