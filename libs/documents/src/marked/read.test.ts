import { describe, expect, test } from "vitest";
import { moved } from "../office/references.ts";
import { docxOf, pdfOf, pptxOf, xlsxOf, zipOf } from "../testing/index.ts";
import { layOut, layOutCsv } from "./lay-out.ts";
import { readMarked } from "./read.ts";

const lines = async (file: Buffer) => layOut(await readMarked(file)).lines.filter(Boolean);

test("PDF: pages are marked, also one with no text, and a comment is no part of its page", async () => {
  const note = { annotation: "/Subtype /Text /T (Ann) /Contents (Too high)" };
  const { lines, index } = layOut(await readMarked(pdfOf([["Fee: 9", note], []])));
  expect(lines.filter(Boolean)).toEqual([
    ...["[page 1 of 2]", "Fee: 9", "[Comment by Ann: Too high]"],
    "[page 2 of 2: no text: blank, or a scan]",
  ]);
  expect(index.sections.map(({ line }) => lines[line - 1].slice(0, 7))).toEqual(["[page 1", "[page 2"]);
});

test("DOCX: changes, comments, notes and headers are told from the text", async () => {
  const run = (words, style = "") => `<w:r><w:rPr>${style}</w:rPr><w:t>${words}</w:t></w:r>`;
  const row = (words, style = "") => `<w:tr>${style}<w:tc><w:p>${run(words)}</w:p></w:tc></w:tr>`;
  const body = `<w:p>${run("Pay in ")}<w:del w:author="Ann"><w:r><w:delText>30</w:delText></w:r></w:del>
    <w:ins w:author="Bob">${run("45")}</w:ins>${run(" ")}<w:commentRangeStart w:id="0"/>${run("days")}<w:commentRangeEnd w:id="0"/>
    <w:r><w:commentReference w:id="0"/><w:footnoteReference w:id="1"/></w:r>${run(" ")}${run("net", "<w:strike/>")}</w:p>
    <w:tbl>${row("Stays")}${row("Goes", '<w:trPr><w:del w:author="Ann"/></w:trPr>')}</w:tbl>`;
  const file = docxOf(body, {
    comments: [
      "comments",
      `<w:comments><w:comment w:id="0" w:author="Cy"><w:p>${run("Working?")}</w:p></w:comment></w:comments>`,
    ],
    notes: [
      "footnotes",
      `<w:footnotes><w:footnote w:id="1"><w:p>${run("From receipt.")}</w:p></w:footnote></w:footnotes>`,
    ],
    head: ["header", `<w:hdr><w:p>${run("Draft")}</w:p></w:hdr>`],
  });
  expect(await lines(file)).toEqual([
    ...["[the text of a Word document]", "[Page header: Draft]", "Pay in 45 days[^1] ~~net~~"],
    '[Tracked changes, shown as if accepted: Ann deleted "30"; Bob inserted "45"]',
    ...['[Comment by Cy on "days": Working?]', "[^1]: From receipt.", "Stays"],
    '[Tracked changes, shown as if accepted: Ann deleted "Goes"]',
  ]);
});

test("PPTX: slides, their notes and their pictures are marked, and so is a hidden slide", async () => {
  const shape = (words) => `<p:sp><a:p><a:r><a:t>${words}</a:t></a:r></a:p></p:sp>`;
  const file = pptxOf([
    [shape("Plan"), { notes: ["notesSlide", `<p:notes>${shape("Speak up")}</p:notes>`] }],
    ['<p:pic><p:cNvPr descr="A map"/></p:pic>', {}, 'show="0"'],
  ]);
  expect(await lines(file)).toEqual([
    ...["[slide 1 of 2]", "Plan", "[Notes: Speak up]"],
    ...["[slide 2 of 2: hidden]", "[Picture: A map]"],
  ]);
});

describe("XLSX", () => {
  const PATTERNS = [
    "General",
    "m/d/yy",
    "0%",
    "#,##0.00",
    "0;[Red]0",
    "h:mm AM/PM",
    "[h]:mm",
    "00000",
    "#,##0;(#,##0)",
  ];
  const formats = PATTERNS.map((code, at) => `<numFmt numFmtId="${200 + at}" formatCode="${code}"/>`).join("");
  const uses = PATTERNS.map((_, at) => `<xf numFmtId="${200 + at}"/>`).join("");
  const styles = ["styles", `<styleSheet><numFmts>${formats}</numFmts><cellXfs>${uses}</cellXfs></styleSheet>`];
  const word = (at, text) => `<c r="${at}" t="inlineStr"><is><t>${text}</t></is></c>`;
  const csv = async (file, sheet = "") => layOutCsv(await readMarked(file), sheet);

  test.each([
    ["m/d/yy", 45293, "2024-01-02", "2024-01-02"],
    ["m/d/yy", 45293.75, "2024-01-02 18:00:00", "2024-01-02 18:00:00"],
    ["h:mm AM/PM", 0.75, "18:00:00", "18:00:00"],
    ["[h]:mm", 1.5, "36:00:00", "36:00:00"],
    ["0%", 0.07, "7%", "0.07"],
    ["0%", 0.125, "13% {exactly 0.125}", "0.125"],
    ["#,##0.00", 1234.5, "1,234.50", "1234.5"],
    ["#,##0;(#,##0)", -1200, "(1,200)", "-1200"],
    ["0;[Red]0", -5, "5 {exactly -5}", "-5"],
    ["00000", 501, "00501", "501"],
  ])("%s shows %s as %s", async (pattern, value, shown, exact) => {
    const file = xlsxOf({ One: `<row><c s="${PATTERNS.indexOf(pattern)}"><v>${value}</v></c></row>` }, { styles });
    expect((await lines(file)).at(-1)).toBe(`1 | ${shown}`);
    expect((await csv(file)).lines).toEqual([exact]);
  });

  test("each cell keeps its place, its formula and its comment, and what is hidden says so", async () => {
    const sheet = `<cols><col min="3" max="3" hidden="1"/></cols>
      <row r="2">${["B", "C", "D", "E", "F"].map((column) => word(`${column}2`, column.toLowerCase())).join("")}</row>
      <row r="3">${word("B3", 'a|b, "c"&#10;d')}<c r="D3"><f t="shared" si="0">C3*$A$1</f><v>4</v></c></row>
      <row r="5" hidden="1"><c r="D5"><f t="shared" si="0"/></c></row><row r="6">${word("B6", "x")}${word("F6", "far")}</row>
      <mergeCells><mergeCell ref="B6:C6"/></mergeCells>`;
    const file = xlsxOf({ Old: [`<row>${word("A1", "old")}</row>`, 'state="hidden"'], Now: sheet });
    expect(await lines(file)).toEqual([
      ...['[sheet 1 of 2: "Old", A1:A1, hidden]', "row | A", "1 | old"],
      ...['[sheet 2 of 2: "Now", B2:F6]', "row | B | C (hidden) | D | E | F", "2 | b | c | d | e | f"],
      '3 | a\\|b, "c" d |  | 4 {=C3*$A$1}',
      "5 (hidden) |  |  | {=C5*$A$1; not calculated}",
      "6 | x {merged B6:C6} | F6: far",
    ]);
    expect(await csv(file)).toMatchObject({
      lines: ["", ",b,c,d,e,f", ',"a|b, ""c""\nd",,4,,', "", ",,,=C5*$A$1,,", ",x,,,,far"],
      index: {
        notices: [
          expect.stringContaining('also "Old" (hidden)'),
          expect.stringContaining("Hidden rows"),
          expect.stringContaining("1 of its formulas"),
        ],
      },
    });
    expect((await csv(file, "old")).lines).toEqual(["old"]);
    await expect(csv(file, "3")).rejects.toThrow('has no sheet "3". It has "Old" (hidden), "Now".');
  });

  test("the 0 that some writers store for each formula is no value", async () => {
    const sheets = { One: "<row><c><f>1+1</f><v>0</v></c></row>" };
    const asking = xlsxOf(sheets, {}, '/><calcPr fullCalcOnLoad="1"');
    expect((await lines(asking)).at(-1)).toBe("1 | {=1+1; not calculated}");
    expect((await lines(xlsxOf(sheets))).at(-1)).toBe("1 | 0 {=1+1}");
  });

  test.each([
    ["A1+$A1+A$1+$A$1", "B3+$A3+B$1+$A$1"],
    ["SUM(Z1:Z2,A:A,1:1)", "SUM(AA3:AA4,B:B,3:3)"],
    ["LOG10(Q1!A1)&\"A1\"&'A1 b'!A1&T[A1]&1E5", "LOG10(Q1!B3)&\"A1\"&'A1 b'!B3&T[A1]&1E5"],
  ])("%s, filled down and across, is %s", (formula, filled) => {
    expect(moved(formula, 2, 1)).toBe(filled);
  });
});

test("a link has its address, unless its text is that", async () => {
  const link = (words) => `<w:p><w:hyperlink r:id="web"><w:r><w:t>${words}</w:t></w:r></w:hyperlink></w:p>`;
  const file = zipOf({
    "word/document.xml": `<w:document><w:body>${link("Terms")}${link("example.com")}</w:body></w:document>`,
    "word/_rels/document.xml.rels":
      '<R><Relationship Id="web" Target="https://example.com/" TargetMode="External"/></R>',
  });
  expect((await lines(file)).slice(1)).toEqual(["[Terms](https://example.com/)", "example.com"]);
  const annotation = "/Subtype /Link /A << /S /URI /URI (https://example.com/) >>";
  expect((await lines(pdfOf([["Terms", { annotation }]]))).slice(1)).toEqual([
    "Terms",
    "[Links: https://example.com/]",
  ]);
});

const compound = (stream: string) =>
  Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.from(stream.padEnd(600), "utf16le")]);

test.each([
  [pdfOf([[], []]), /no text on any of its 2 pages.*OCR/],
  [pdfOf([["x"]]).subarray(0, 90), /is a PDF that is damaged or cut off/],
  [docxOf("<w:p/>").subarray(0, 200), /damaged or cut off/],
  [docxOf("<w:p/>"), /is a Word document that is empty/],
  [docxOf("<w:p><w:r><w:drawing><pic:pic/></w:drawing></w:r></w:p>"), /pictures and no text/],
  [xlsxOf({ One: '<row r="9999999"><c><v>1</v></c></row>' }), /outside its sheet/],
  [compound("EncryptedPackage"), /needs a password/],
  [compound("WordDocument"), /old Word document .*Save it as DOCX/],
  [compound("Workbook"), /old Excel workbook/],
  [compound("PowerPoint Document"), /old PowerPoint/],
  [zipOf({ mimetype: "application/vnd.oasis.opendocument.text" }), /OpenDocument/],
  [zipOf({ "a.txt": "x" }), /is an archive/],
])("what is not read is refused with the cause (%#)", async (file, problem) => {
  await expect(readMarked(file)).rejects.toThrow(problem);
});
