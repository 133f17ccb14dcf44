import { docxOf, pdfOf, pptxOf, xlsxOf } from "@cuebus/documents/testing";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { extract } from "./extract.ts";
import { cleanText, PASSAGE_BYTES, passagesOf } from "./passages.ts";

const read = (source: string, content: string | Uint8Array) => extract(new Uint8Array(Buffer.from(content)), source);

const GUIDE = `---
owner: platform
---
# Guide

Café opening hours.

<!-- a note to editors -->

## Deploy

\`\`\`sh
# not a heading
\`\`\`

回滚
----

先停止服务。

## Nothing here yet
`;

describe("Markdown", () => {
  test("a passage carries the headings above it", async () => {
    expect(await read("guide.MD", GUIDE)).toEqual({
      mediaType: "text/markdown",
      title: "Guide",
      passages: [
        { section: "", text: "---\nowner: platform\n---" },
        { section: "Guide", text: "Café opening hours." },
        { section: "Guide > Deploy", text: "```sh\n# not a heading\n```" },
        { section: "Guide > 回滚", text: "先停止服务。" },
        { section: "Guide > Nothing here yet", text: "Nothing here yet" },
      ],
    });
  });

  test.each([
    ["a byte-order mark", `\ufeff${GUIDE}`],
    ["CRLF", GUIDE.replaceAll("\n", "\r\n")],
    ["CR", GUIDE.replaceAll("\n", "\r")],
    ["decomposed accents", GUIDE.normalize("NFD")],
    ["colour codes", GUIDE.replace("Café", "\x1b[32mCafé\x1b[0m")],
    ["spaces at the ends of lines", GUIDE.replaceAll("\n", "  \n")],
    ["UTF-16", Buffer.from(`\ufeff${GUIDE}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${GUIDE}`, "utf16le").swap16()],
  ])("reads the same with %s", async (_name, content) => {
    expect(await read("guide.md", content)).toEqual(await read("guide.md", GUIDE));
  });
});

describe("a long table", () => {
  const rows = [["sku", "town"], ...Array.from({ length: 300 }, (_, at) => [`P${at}`, "Leeds"])];
  const joined = (row: (cells: string[]) => string) => rows.map(row).join("\n");
  const cells = (row: string[], before: string, after: string) => row.map((cell) => before + cell + after).join("");
  const office = `<tbl>${joined((row) => `<tr>${cells(row, "<tc><p><r><t>", "</t></r></p></tc>")}</tr>`)}</tbl>`;
  const drawn = rows.map((row, at) =>
    row.map((cell, x): [number, number, string] => [72 + 99 * x, 750 - 14 * (at % 50), cell]),
  );

  test.each(
    Object.entries({
      "a.csv": joined((row) => row.join()),
      "a.md": joined((row) => row.join("|")).replace("\n", "\n---|---\n"),
      "a.html": `<table>${joined((row) => `<tr>${cells(row, "<td>", "")}`)}`,
      "a.docx": docxOf(office),
      "a.pptx": pptxOf([[office]]),
      "a.xlsx": xlsxOf({ One: joined((row) => `<row>${cells(row, '<c t="str"><v>', "</v></c>")}</row>`) }),
      "a.pdf": pdfOf(Array.from({ length: 7 }, (_, page) => drawn.slice(50 * page, 50 * page + 50).flat())),
    }),
  )("in %s has its column names in every passage, and each row once", async (name, content) => {
    const lines = (await read(name, content)).passages.map(({ text }) => text.split("\n"));
    expect(lines.length).toBeGreaterThan(3);
    expect(new Set(lines.map(([first]) => first))).toEqual(new Set(["sku | town"]));
    expect(lines.flatMap(([, ...rest]) => rest)).toEqual(rows.slice(1).map((row) => row.join(" | ")));
  });

  test("whose row is wider than a passage names the row and the column in each", async () => {
    const { passages } = await read("a.csv", `sku,story,town\nP1,${"Once more. ".repeat(200)},Hull`);
    expect(passages.slice(1).map(({ text }) => text.slice(0, 19))).toEqual(Array(3).fill("sku: P1\nstory: Once"));
    expect(passages.at(-1).text).toMatch(/\ntown: Hull$/);
  });
});

test("a control character that is written as an entity is dropped", async () => {
  expect(await read("a.html", "<h1>Fe&#1;es</h1><p>be&#2;fore")).toMatchObject({
    title: "Fees",
    passages: [{ section: "Fees", text: "before" }],
  });
});

test("a PDF's passages carry their pages, Chinese included, and a page with no text is reported", async () => {
  expect(await read("a.pdf", pdfOf([["First line", "second line"], [], ["报销需要发", "票原件。"]], "手册"))).toEqual({
    mediaType: "application/pdf",
    title: "手册",
    notice: "No text was found on 1 of its 3 pages.",
    passages: [
      { section: "", page: 1, text: "First line\nsecond line" },
      { section: "", page: 3, text: "报销需要发票原件。" },
    ],
  });
});

test.each([
  ["a.txt", "\ufeff \r\n\t\x01", "DOCUMENT_EMPTY", /is empty of text/],
  ["a.rtf", "{\\rtf1 x}", "DOCUMENT_UNREADABLE", /is an RTF document/],
  ["a.md", "# h\nx\n".repeat(50_001), "DOCUMENT_TOO_LONG", /more than 50000 passages/],
])("%s that cannot be used is refused with the cause (%#)", async (source, content, reason, problem) => {
  expect(await read(source, content)).toEqual({ reason, problem: expect.stringMatching(problem) });
});

test("cutting loses no character, breaks none, and keeps to the size", () => {
  const piece = fc.oneof(
    fc.constantFrom("\n", "\n\n", ". ", " ", "。", "😀".repeat(300), "字".repeat(400), "x".repeat(1_200)),
    fc.string({ unit: "grapheme" }),
  );
  const withoutSpace = (text: string) => text.replace(/\s/g, "");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const passages = Array.from(
        passagesOf([{ blocks: [{ kind: "text", text: pieces.join("") }] }]),
        ({ text }) => text,
      );
      expect(withoutSpace(passages.join(""))).toBe(withoutSpace(cleanText(pieces.join(""))));
      expect(passages.filter((text) => !text.isWellFormed() || Buffer.byteLength(text) > PASSAGE_BYTES)).toEqual([]);
    }),
    { seed: 1, numRuns: 100 },
  );
});
