import { StreamResponse } from "@a2a-js/sdk";
import { expect, test } from "vitest";
import { placeCredentials } from "../secrets/placing.ts";
import { cardIn, chooseInterface, securityIn } from "./card.ts";
import { applyEvent, noTask } from "./remote-task.ts";
import { pathChooser, resultOf } from "./result.ts";

const offered = (url, protocolBinding = "JSONRPC", protocolVersion = "1.0") => ({
  url,
  protocolBinding,
  protocolVersion,
});
const chosen = (supportedInterfaces, given, baseUrl?) =>
  chooseInterface(cardIn({ supportedInterfaces }), new URL(given), baseUrl && new URL(baseUrl));

test.for([
  ["http://localhost:9999/rpc", "https://a.example", "https://a.example/rpc"],
  ["http://0.0.0.0:80/rpc", "http://agent:8000", "http://agent:8000/rpc"],
  ["http://localhost:9999/", "http://127.0.0.1:9999", "http://127.0.0.1:9999/"],
  ["http://localhost:22/", "http://127.0.0.1:9999", "http://localhost:22/"],
  ["http://a.example/rpc", "https://a.example", "https://a.example/rpc"],
  ["/rpc", "https://a.example/x", "https://a.example/rpc"],
  ["https://a.example//b.example/", "https://a.example", "https://a.example//b.example/"],
  ["https://b.example/rpc", "https://a.example", "https://b.example/rpc"],
  ["https://b.example/rpc", "https://a.example", "https://c.example/rpc", "https://c.example"],
  ["https://b.example/rpc", "https://a.example", "https://c.example/own", "https://c.example/own"],
])("a card's %s, fetched from %s, is called at %s", ([written, given, expected, baseUrl]) => {
  expect(chosen([offered(written)], given, baseUrl).url).toBe(expected);
});

test("the interface is the first that can be spoken: at the given origin, and then of 1.0", () => {
  const all = [
    offered("a.example:443", "GRPC"),
    offered("ws://a.example/"),
    offered("https://a.example/next", "JSONRPC", "2.0"),
    offered("https://b.example/"),
    offered("https://a.example/old", "JSONRPC", "0.3"),
    offered("https://a.example/rest", "http+json"),
    offered("https://a.example/rpc"),
  ];
  expect(chosen(all, "https://a.example")).toMatchObject({ url: "https://a.example/rest", binding: "HTTP+JSON" });
  expect(() => chosen(all.slice(0, 3), "https://a.example")).toThrow(
    "offers GRPC 1.0 at a.example:443, JSONRPC 1.0 at ws:",
  );
});

test("a key goes where a card of either version says", () => {
  const older = { securitySchemes: { k: { type: "apiKey", in: "query", name: "key" } }, security: [{ k: [] }] };
  const newer = { securitySchemes: { k: { httpAuthSecurityScheme: { scheme: "Basic" } } } };
  const place = (card) => placeCredentials([{ secret: "s" }], "a2a", false, securityIn(cardIn(card)))[0];
  expect(place({ name: "n", url: "/", ...older })).toMatchObject({ scheme: "query", name: "key" });
  expect(place({ supportedInterfaces: [offered("/")], ...older })).toMatchObject({ scheme: "query", name: "key" });
  expect(place({ supportedInterfaces: [], ...newer })).toMatchObject({ scheme: "basic" });
  expect(place({ supportedInterfaces: [] })).toMatchObject({ scheme: "bearer" });
  const mutual = { securitySchemes: { m: { mtlsSecurityScheme: {} } }, securityRequirements: [{ schemes: { m: {} } }] };
  expect(() => place({ supportedInterfaces: [], ...mutual })).toThrow("mutual TLS");
});

function resultAfter(artifacts, wantsValue = false, streams = true) {
  const task = noTask();
  for (const [artifactId, parts, append] of artifacts)
    applyEvent(task, StreamResponse.fromJSON({ artifactUpdate: { artifact: { artifactId, parts }, append } }));
  const status = { state: "TASK_STATE_COMPLETED", message: { parts: [{ text: "Done." }] } };
  applyEvent(task, StreamResponse.fromJSON({ statusUpdate: { status } }));
  const { text, files } = resultOf(task, wantsValue, streams);
  return [text, ...files.map(({ name, source }) => `${name} ${source.url ?? Buffer.concat(source.chunks)}`)];
}

test("artifacts become one text and files", () => {
  const picture = { raw: "QQ==", mediaType: "image/png" };
  expect(
    resultAfter([
      ["a", [{ text: "draft" }]],
      ["b", [{ data: { n: 1 } }, { text: "x,", filename: "t.csv" }]],
      ["a", [{ text: "Hel" }]],
      ["a", [{ text: "lo" }], true],
      ["b", [{ text: "y" }], true],
    ]),
  ).toEqual(['Hello\n\n{"n":1}', "t.csv x,y"]);
  expect(resultAfter([["a", [picture, picture, { url: "https://a.example/q.pdf?sig=1" }]]])).toEqual([
    ...["Done.", "file.png A", "file.png A"],
    "q.pdf https://a.example/q.pdf?sig=1",
  ]);
  expect(resultAfter([["a", [{ text: "```json\n[1]\n```\n" }]]], true)).toEqual(["[1]\n"]);
  const parts = [{ text: "Total: 1" }, { text: "2 left, " }, { text: "in all" }];
  expect(resultAfter([["a", parts]], false, false)).toEqual(["Total: 1\n2 left, in all"]);
  const long = '{"id":4611686018427387905}';
  expect(resultAfter([["a", [{ data: JSON.parse(long) }, { text: long }]]], true)).toEqual([long]);
});

test("a returned file replaces only one that was sent, and has a plain name in the workspace", () => {
  const tree = { "mine.txt": "file", ".env.example": "file", docs: "folder", link: "link" };
  const pathOf = pathChooser({ sent: new Set([".env.example"]), kindAt: (path) => tree[path], folder: "" });
  const expected = [
    [".env.example", ".env.example"],
    [".env.example", "_env.example"],
    ["mine.txt", "mine-2.txt"],
    ["mine.txt", "mine-3.txt"],
    ["docs/a.md", "docs/a.md"],
    ["docs", "docs-2"],
    ["link/a", "link-2/a"],
    ["../notes/b.md", "b.md"],
    ["C:\\Users\\x\\c.md", "c.md"],
    ["/etc/d", "d"],
    [".git/hooks/e", "_git/hooks/e"],
    ["-rf\n\u202e", "_rf__"],
    ["..", "__"],
    ["/", "file"],
    [`${"語".repeat(300)}.md`, `${"語".repeat(64)}.md`],
  ];
  expect(expected.map(([name]) => [name, pathOf(name)])).toEqual(expected);
});
