import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { answerOf } from "./answer.ts";

const text = (words) => ({ type: "text", text: words });
const BASE64 = Buffer.from("the bytes").toString("base64");
const IMAGE = { type: "image", mimeType: "image/png", data: BASE64 };

async function partsOf(result, inValue = false) {
  const { status, headers, body } = answerOf(result, "tool", { folder: "/in", inValue });
  if (typeof body === "string") return { status, note: "", files: {}, value: body };
  let rest = await buffer(body);
  function read(size) {
    const part = rest.subarray(0, size);
    rest = rest.subarray(size);
    return String(part);
  }
  const index = JSON.parse(read(Number(headers["cuebus-parts"])));
  const note = read(index.text);
  const files = Object.fromEntries(index.files.map(([path, size]) => [path, read(size)]));
  return { status, note, files, value: String(rest) };
}

test.each([
  ["other words", ["Zwölf €", "More"], { chars: 23 }, "Zwölf €\nMore"],
  ["the value as JSON", ['{\n "a": [1, 2]\n}', "Cut short"], { a: [1, 2] }, "Cut short"],
  ["a wrapped text", ["one\ntwo"], { result: "one\ntwo" }, ""],
  ["a wrapped list's items", ['{"n": 1}', "b"], { result: [{ n: 1 }, "b"] }, ""],
])("of text beside a value (%s), only what repeats the value is left out", async (_, texts, value, note) => {
  const parts = await partsOf({ content: texts.map(text), structuredContent: value });
  expect(parts).toMatchObject({ note, value: JSON.stringify(value) });
});

test("an error shows both its words and its value", async () => {
  const parts = await partsOf({ isError: true, content: [text("No")], structuredContent: { code: 7 } });
  expect(parts).toMatchObject({ status: 422, value: 'No\n{"code":7}' });
});

test("binary blocks become files in the folder, whatever the server calls them, and links are shown", async () => {
  const resource = (fields) => ({ type: "resource", resource: fields });
  const content = [
    IMAGE,
    { type: "audio", mimeType: "audio/wav", data: `data:audio/wav;base64,${btoa("a sound")}` },
    resource({ uri: "file:///a/..%2F..%2Freport.pdf", blob: btoa("a page") }),
    resource({ uri: "demo://notes", text: "Some notes" }),
    { type: "resource_link", uri: "https://example.org/a", name: "A", description: "The first" },
  ];
  const { files, value } = await partsOf({ content });
  const [image, sound, page] = Object.keys(files);
  expect(Object.values(files)).toEqual(["the bytes", "a sound", "a page"]);
  expect([image, sound, page].map((path) => /^\/in\/[\w-]+\.(\w+)$/.exec(path)?.[1])).toEqual(["png", "wav", "pdf"]);
  expect(value.split("\n")).toEqual([
    `[image/png, 9 bytes: ${image}]`,
    `[audio/wav, 7 bytes: ${sound}]`,
    `[file:///a/..%2F..%2Freport.pdf, 6 bytes: ${page}]`,
    "[demo://notes]",
    "Some notes",
    "[link: https://example.org/a] A: The first",
  ]);
});

test.each([[[IMAGE]], [[]], [[text(JSON.stringify({ content: [IMAGE] })), IMAGE]]])(
  "a value's copy of a file is a path when it is printed, and whole for a script (%#)",
  async (content) => {
    const result = { content, structuredContent: { content: [IMAGE] } };
    const printed = await partsOf(result);
    expect(printed.note + printed.value).not.toContain(BASE64);
    expect(printed.files[JSON.parse(printed.value).content[0].data]).toBe("the bytes");
    expect(JSON.parse((await partsOf(result, true)).value)).toEqual(result.structuredContent);
  },
);
