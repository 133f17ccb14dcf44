import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pdfOf } from "../testing/pdf.ts";
import { extract } from "./extract.ts";
import { mediaTypeOf } from "./media-type.ts";
import { cleanText, cutText, PASSAGE_BYTES } from "./passages.ts";

const read = (source: string, content: string | Uint8Array) =>
  extract(new Uint8Array(Buffer.from(content)), mediaTypeOf(source, undefined));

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
    ["spaces at the ends of lines", GUIDE.replaceAll("\n", "  \n")],
    ["UTF-16", Buffer.from(`\ufeff${GUIDE}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${GUIDE}`, "utf16le").swap16()],
  ])("reads the same with %s", async (_name, content) => {
    expect(await read("guide.md", content)).toEqual(await read("guide.md", GUIDE));
  });
});

describe("HTML", () => {
  test("a minified page, with no end to its head, keeps its words apart", async () => {
    const page = "<html><head><title>N</title><p>text</p><button>alpha</button><button>beta</button>";
    expect((await read("a.html", page)).passages[0].text.split(/\s+/)).toEqual(["text", "alpha", "beta"]);
  });

  test("keeps the words and the headings, and drops scripts and menus", async () => {
    const page = `<!doctype html><html><head><title>Rates &amp; fees</title><style>p{}</style></head><body>
      <nav>Home</nav><h1>Fees</h1><p>See the <a href="/x">table</a>.<script>steal()</script></p>
      <ul><li><h2>By <b>plan</b></h2></li></ul>
      <table><tr><th>Plan</th><th>Fee</th></tr><tr><td>Basic</td><td>5</td></tr></table></body><p>Stray</p></html>`;
    const result = await read("fees.html", page);
    expect(result).toMatchObject({
      title: "Rates & fees",
      passages: [
        { section: "Fees", text: expect.stringMatching(/^See the table\./) },
        { section: "Fees > By plan", text: "Plan | Fee |\nBasic | 5 |\n\nStray" },
      ],
    });
    expect(JSON.stringify(result)).not.toMatch(/steal|Home|p\{/);
  });

  test("a control character written as an entity neither starts a heading nor ends one", async () => {
    const page = (entity) => `<h1>Fe${entity}es</h1><p>before${entity}2after</p>`;
    for (const entity of ["", "&#1;", "&#2;", "&#x02;", "&#3;", "&#31;"]) {
      expect(await read("a.html", page(entity))).toMatchObject({
        title: "Fees",
        passages: [{ section: "Fees", text: "before2after" }],
      });
    }
    expect((await read("a.html", "<h1>A&#0;&gt;B</h1><p>x&#0;&lt;2y</p>")).passages).toEqual([
      { section: "A\ufffd>B", text: "x\ufffd<2y" },
    ]);
  });

  test("is read in the encoding that it declares", async () => {
    const page = Buffer.concat([Buffer.from('<meta charset="gbk"><p>'), Buffer.from("d6d0cec4", "hex")]);
    expect(await read("旧页面.htm", page)).toMatchObject({ passages: [{ text: "中文" }] });
  });
});

test("a PDF's passages carry their pages, Chinese included, and a page with no text is reported", async () => {
  expect(await read("a.pdf", pdfOf([["First line", "second line"], [], ["报销需要发", "票原件。"]], "手册"))).toEqual({
    title: "手册",
    notice: "No text was found on 1 of its 3 pages.",
    passages: [
      { section: "", page: 1, text: "First line\nsecond line" },
      { section: "", page: 3, text: "报销需要发票原件。" },
    ],
  });
});

test.each([
  ["a.txt", "", /is empty/],
  ["a.txt", "\ufeff \r\n\t", /is empty of text/],
  ["a.html", "<script>only()</script>", /is empty of text/],
  ["a.pdf", pdfOf([[]]), /run OCR/],
  ["a.pdf", "not a PDF", /is not a PDF/],
  ["a.txt", Buffer.from("caf\xe9", "latin1"), /is not UTF-8 text/],
  ["a.docx", "PK\x03\x04\0\0", /is binary/],
  ["a.md", "# h\nx\n".repeat(50_001), /more than 50000 passages/],
])("%s that cannot be used is refused with the cause (%#)", async (source, content, problem) => {
  expect(await read(source, content)).toMatchObject({ problem: expect.stringMatching(problem) });
});

test("a stated media type goes before the ending, and an unknown one is refused", () => {
  expect(mediaTypeOf("https://example.com/a.md", "Text/HTML; charset=utf-8")).toBe("text/html");
  expect(() => mediaTypeOf("a.md", "image/png")).toThrow(/none of text\/plain/);
});

test("cutting loses no character, breaks none, and keeps to the size", () => {
  const piece = fc.oneof(
    fc.constantFrom("\n", "\n\n", ". ", " ", "。", "😀".repeat(300), "字".repeat(400), "x".repeat(1_200)),
    fc.string({ unit: "grapheme" }),
  );
  const withoutSpace = (text: string) => text.replace(/\s/g, "");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const passages = cutText(pieces.join(""));
      expect(withoutSpace(passages.join(""))).toBe(withoutSpace(cleanText(pieces.join(""))));
      expect(passages.filter((text) => !text.isWellFormed() || Buffer.byteLength(text) > PASSAGE_BYTES)).toEqual([]);
    }),
    { seed: 1, numRuns: 100 },
  );
});
