import { describe, expect, test } from "vitest";
import { readDocument, textOf } from "./index.ts";
import { docxOf, oneOfEach, pdfOf, pptxOf, xlsxOf, zipOf } from "./testing/index.ts";

const read = (name: string, content: string | Buffer, type?: string) => readDocument(Buffer.from(content), name, type);
const pages = async (name: string, content: string | Buffer) =>
  (await read(name, content)).parts.map(({ blocks }) => textOf(blocks));
const text = async (name: string, content: string | Buffer) => (await pages(name, content)).join("\n\n");
const latin1 = (content: string) => Buffer.from(content, "latin1");

describe("PDF", () => {
  const rowAt = (y: number, ...cells: string[]) =>
    cells.flatMap((cell, at): [number, number, string][] => (cell ? [[72 + 150 * at, y, cell]] : []));

  test("broken words are whole, unless the document or their case shows that the hyphen is theirs", async () => {
    const first = [
      "A well-known of\\256ce pays reim-",
      "bursement, as is well-",
      "known, for X-",
      "Ray and equip-",
      "7",
    ];
    expect(await pages("a.pdf", pdfOf([first, ["Handbook", "ment too."]]))).toEqual([
      "A well-known office pays reimbursement, as is well-known, for X-Ray and equipment\n7",
      "Handbook\nment too.",
    ]);
  });

  test("a word that is broken with a soft hyphen is whole", async () => {
    const file = pdfOf([["Ask for the reim~", "bursement of", "fares."]]);
    expect(await text("a.pdf", file)).toBe("Ask for the reimbursement of\nfares.");
  });

  test.each(["down", "across"])("columns that are drawn %s are read down", async (order) => {
    const rows = [rowAt(700, "a b c d e reim-", "k l m n o"), rowAt(686, "bursement g h i j", "p q r s t")];
    const drawn = order === "across" ? rows.flat() : rows.flat().sort(([one], [other]) => one - other);
    expect(await text("a.pdf", pdfOf([drawn]))).toBe("a b c d e reimbursement g h i j\nk l m n o\np q r s t");
  });

  test("a table keeps its names over wrapped and empty cells, and on the next page", async () => {
    const wrapped = [rowAt(660, "Long"), rowAt(646, "bolt"), rowAt(660, "", "York", "5")].flat();
    const first = [...rowAt(700, "Part", "Town", "Units"), ...rowAt(680, "Nut", "", "3"), ...wrapped];
    expect(await pages("a.pdf", pdfOf([[...first, ...rowAt(40, "Page 1")], rowAt(700, "Pin", "Hull", "8")]))).toEqual([
      "Part | Town | Units\nNut |  | 3\nLong bolt | York | 5\n\nPage 1",
      "Part | Town | Units\nPin | Hull | 8",
    ]);
  });

  test("a table that is drawn by columns is read by rows", async () => {
    const rows = [rowAt(700, "Part", "Units"), rowAt(686, "Nut", "3"), rowAt(672, "Pin", "8")];
    const drawn = [...rowAt(730, "Stock"), ...rows.flat().sort(([one], [other]) => one - other), ...rowAt(600, "End")];
    expect(await text("a.pdf", pdfOf([drawn]))).toBe("Stock\n\nPart | Units\nNut | 3\nPin | 8\n\nEnd");
  });

  test("Arabic keeps the order of its words and ligatures, and a heading that is spaced out its words", async () => {
    expect(
      await text(
        "a.pdf",
        pdfOf([
          [
            [72, 700, "}|{"],
            [92, 700, "{}"],
          ],
        ]),
      ),
    ).toBe("مس سلام");
    expect(await text("a.pdf", pdfOf([["Plan a b c) Tj T* 3 Tc (ANNUAL REPORT"]]))).toBe("Plan a b c\nANNUAL REPORT");
  });

  test("filled fields and visible notes are read", async () => {
    const annotations = [
      "/Subtype /Widget /FT /Tx /T (f1) /TU (Surname) /V (Okafor)",
      "/Subtype /Widget /FT /Ch /T (Land) /V (NO) /Opt [[(NO) (Norway)] [(PE) (Peru)]]",
      "/Subtype /FreeText /Contents (Paid in full)",
      "/Subtype /FreeText /F 2 /Contents (hidden)",
      "/Subtype /Widget /FT /Tx /Ff 8192 /T (pin) /V (secret)",
    ].map((annotation) => ({ annotation }));
    expect((await text("a.pdf", pdfOf([annotations]))).split("\n").sort()).toEqual([
      "Land: Norway",
      "Paid in full",
      "Surname: Okafor",
    ]);
  });
});

const run = (words: string, style = "") => `<w:r><w:rPr>${style}</w:rPr><w:t>${words}</w:t></w:r>`;
const line = (words: string, style = "") => `<w:p><w:pPr>${style}</w:pPr>${run(words)}</w:p>`;

describe("DOCX", () => {
  test("has what Word shows, and nothing that was deleted or hidden", async () => {
    const box = `<w:txbxContent>${line("Boxed")}</w:txbxContent>`;
    const body = `${line("Reisen", '<w:pStyle w:val="berschrift1"/>')}
      <w:p>${run("Pay")}${run("ment ")}<w:del><w:r><w:delText>never</w:delText><w:tab/></w:r></w:del><w:ins>${run("soon")}</w:ins>
        <w:moveFrom>${run("moved")}</w:moveFrom>${run("hidden", "<w:vanish/>")}<w:r><w:instrText>PAGE</w:instrText></w:r>
        <w:r><w:footnoteReference w:id="2"/></w:r>
        <w:r><mc:AlternateContent><mc:Choice><w:drawing>${box}</w:drawing></mc:Choice>
          <mc:Fallback><w:pict>${box}</w:pict></mc:Fallback></mc:AlternateContent></w:r></w:p>`;
    const file = docxOf(body, {
      styles: ["styles", '<w:styles><w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style></w:styles>'],
      notes: ["footnotes", `<w:footnotes><w:footnote w:id="2">${line("In euros.")}</w:footnote></w:footnotes>`],
      first: ["header", `<w:hdr>${line("Acme &amp; Co")}</w:hdr>`],
      second: ["header", `<w:hdr>${line("Acme &amp; Co")}</w:hdr>`],
      foot: ["footer", `<w:ftr>${line("Leeds")}</w:ftr>`],
    });
    expect((await text("a.docx", file)).split("\n\n")).toEqual([
      ...["Acme & Co", "Leeds", "# Reisen"],
      ...["Payment soon[^1]", "[^1]: In euros.", "Boxed"],
    ]);
  });

  test("clauses have their numbers", async () => {
    const level = (at: number, style: string, label: string) =>
      `<w:lvl w:ilvl="${at}"><w:numFmt w:val="${style}"/><w:lvlText w:val="${label}"/></w:lvl>`;
    const numbering = `<w:numbering><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
      <w:abstractNum w:abstractNumId="0">${level(0, "upperRoman", "%1.")}${level(1, "lowerLetter", "%1(%2)")}</w:abstractNum></w:numbering>`;
    const body = [0, 1, 1, 0, 1].map((at) =>
      line("x", `<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="1"/></w:numPr>`),
    );
    expect(await text("a.docx", docxOf(body.join(""), { numbering: ["numbering", numbering] }))).toBe(
      ["I. x", "I(a) x", "I(b) x", "II. x", "II(a) x"].join("\n\n"),
    );
  });

  test("a merged cell holds for each row that it covers", async () => {
    const cell = (words: string, style = "") => `<w:tc><w:tcPr>${style}</w:tcPr>${line(words)}</w:tc>`;
    const rows = [
      cell("Stock", '<w:gridSpan w:val="2"/>'),
      cell("Town") + cell("Units"),
      cell("Hull", '<w:vMerge w:val="restart"/>') + cell("1"),
      cell("", "<w:vMerge/>") + cell("2"),
      `<w:trPr><w:del/></w:trPr>${cell("Gone")}`,
    ];
    const file = docxOf(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`);
    expect(await text("a.docx", file)).toBe("Stock\n\nTown | Units\nHull | 1\nHull | 2");
  });
});

describe("XLSX", () => {
  const styles = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>
    <cellXfs>${[0, 14, 10, 164].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`;
  const strings = "<sst><si><r><t>東</t></r><r><t>京_x000D_</t></r><rPh><t>トウキョウ</t></rPh></si></sst>";
  const rowOf = (...cells: string[]) =>
    `<row>${cells.map((cell) => (cell.startsWith("<") ? cell : `<c t="inlineStr"><is><t>${cell}</t></is></c>`)).join("")}</row>`;

  test.each([
    ['<c s="1"><v>45352</v></c>', "2024-03-01"],
    ['<c s="1"><v>43890</v></c>', "2024-03-01", 'date1904="1"'],
    ['<c s="2"><v>0.125</v></c>', "12.50%"],
    ['<c s="3"><v>501</v></c>', "00501"],
    ["<c><v>9007199254740993</v></c>", "9007199254740993"],
    ["<c><v>1.23456789012345E+17</v></c>", "123456789012345000"],
    ["<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>", "0.3"],
    ['<c t="b"><v>0</v></c>', "FALSE"],
    ['<c t="s"><v>0</v></c>', "東京"],
  ])("%s shows as %s", async (cell, shown, properties = "") => {
    const sheets = { One: `<sheetData>${rowOf(cell)}</sheetData>` };
    const file = xlsxOf(sheets, { styles: ["styles", styles], strings: ["sharedStrings", strings] }, properties);
    expect(await text("a.xlsx", file)).toBe(shown);
  });

  test("every sheet is read, with its merged cells and each of its tables, and a formula with no value is reported", async () => {
    const rows = [
      ["Town", "Q1", ""],
      ["", "Units", "Price"],
      ["Hull", "1", "2"],
      ["", "3", "4"],
      [],
      ["Name", "Team"],
      ["Ann", "Red"],
    ];
    const merges = ["B1:C1", "A3:A4"].map((range) => `<mergeCell ref="${range}"/>`).join("");
    const file = xlsxOf({
      Sales: `<sheetData>${rows.map((row) => rowOf(...row)).join("")}</sheetData><mergeCells>${merges}</mergeCells>`,
      Far: '<sheetData><row r="1048576"><c r="XFD1048576"><f>1+1</f></c></row></sheetData>',
    });
    const { parts, notice } = await read("a.xlsx", file);
    expect(parts.map(({ place, blocks }) => [place?.name, textOf(blocks)])).toEqual([
      ["Sales", "Town | Q1 Units | Q1 Price\nHull | 1 | 2\nHull | 3 | 4\n\nName | Team\nAnn | Red"],
      ["Far", "=1+1"],
    ]);
    expect(notice).toMatch(/no value for 1 of its formulas/);
  });
});

test("parts that nothing links to are found in their usual places", async () => {
  const file = zipOf({
    "word/document.xml": `<w:document><w:body>${line("Body")}</w:body></w:document>`,
    "word/header1.xml": `<w:hdr>${line("Head")}</w:hdr>`,
  });
  expect(await text("a.docx", file)).toBe("Head\n\nBody");
  const lacking = xlsxOf({ One: '<sheetData><row><c t="s"><v>0</v></c></row></sheetData>' });
  await expect(read("a.xlsx", lacking)).rejects.toThrow(/the text of its cells is missing/);
});

test.each([
  ["a.csv", "name,town\nAnn,Hull,late\nBob,York,soon", "name | town\nAnn | Hull | late\nBob | York | soon"],
  ["a.csv", "By,Ann\nname,town,units\nBob,York,3", "By | Ann\n\nname | town | units\nBob | York | 3"],
  ["a.csv", "name,units\nAnn,3\n\nBob,n/a", "name | units\nAnn | 3\nBob | n/a"],
  ["a.csv", "from,to,to\nHull,Ayr,Ely\nRye,York,Ayr", "from | to | to\nHull | Ayr | Ely\nRye | York | Ayr"],
  ["a.txt", "a\tb\n1\t2\n3\t4\n", "a | b\n1 | 2\n3 | 4"],
  ["a.md", "<table><tr><th>a<th>b\n\n<tr><td>1<td>2\n\n</table>\n\nEnd", "a | b\n1 | 2\n\nEnd"],
  ["a.html", "<div role=grid>Sum<p role=row><i role=columnheader>a</i><p role=row><i role=cell>1</i>", "Sum\n\na\n1"],
])("a table keeps its column names: %s %j", async (name, content, shown) => {
  expect(await text(name, content)).toBe(shown);
});

test.each([
  ["a.md", 'H<sub>2</sub>O<br><span class="a">in</span> List<T><!-- no --> `<b>`', "H2O in List<T> `<b>`"],
  ["saved", '<div class="a">Hello</div>', "Hello"],
  ["a.html", '<iframe srcdoc="<p>A"></iframe><p><template shadowrootmode=open>B</template><template>no', "A\n\nB"],
  ["a.html", "<svg><text><tspan x=0>Two</tspan><tspan x=0>lines</tspan></text></svg>", "Two lines"],
])("what is shown is read, and its markup is not: %s %j", async (name, content, shown) => {
  expect(await text(name, content)).toBe(shown);
});

test("PPTX: slides come as they are shown, with their groups, charts and notes", async () => {
  const shape = (words: string, type = "") =>
    `<p:sp><p:nvSpPr><p:nvPr>${type && `<p:ph type="${type}"/>`}</p:nvPr></p:nvSpPr><a:p><a:r><a:t>${words}</a:t></a:r></a:p></p:sp>`;
  const point = (value: string) => `<c:pt idx="0"><c:v>${value}</c:v></c:pt>`;
  const series = `<c:ser><c:tx>${point("Sales")}</c:tx><c:cat>${point("East")}</c:cat><c:val>${point("7")}</c:val></c:ser>`;
  const file = pptxOf([
    [
      `<p:grpSp><p:grpSp>${shape("Grouped")}</p:grpSp></p:grpSp>${shape("Plan", "title")}`,
      {
        notes: ["notesSlide", `<p:notes>${shape("Speak up", "body")}${shape("1", "sldNum")}</p:notes>`],
        layout: ["slideLayout", `<p:sldLayout>${shape("Click to edit", "title")}${shape("Acme")}</p:sldLayout>`],
      },
    ],
    ['<c:chart r:id="chart"/>', { chart: ["chart", `<c:chartSpace>${series}</c:chartSpace>`] }],
  ]);
  expect(await pages("a.pptx", file)).toEqual(["# Plan\n\nGrouped\n\nAcme\n\nNotes: Speak up", "| Sales\nEast | 7"]);
});

describe("HTML", () => {
  test("has what a browser shows", async () => {
    const page = `<head><title>Rates &amp; fees</title><style>p{}</style><nav><a>Home</a><a>Shop</a></nav>
      <h1>Caf&eacute;</h1><p>un<b>usual</b> <img alt="a map"><script>steal()</script> 10<sup>6</sup>
      <p hidden>no<p style="display: none">no<ol start="4"><li><p>four<li>five</ol>
      <input value="Okafor"><input type="hidden" value="no"><textarea>typed</textarea><button>Go</button><button>Stop</button>
      <select><option>no<option selected>Peru</select><pre>a\n  b</pre></body><p>Stray`;
    expect((await read("a.html", page)).title).toBe("Rates & fees");
    expect((await text("a.html", page)).split("\n\n")).toEqual([
      ...["Home Shop", "# Café", "unusual a map 10^6", "4. four", "5. five"],
      ...["Okafor typed Go Stop Peru", "a\n  b", "Stray"],
    ]);
  });

  test("a table inside one that lays out the page keeps its names", async () => {
    const table = `<table><caption>Fees</caption><tr><th rowspan=2>Plan<th colspan=2>Fee<tr><th>2023<th>2024
      <tr><td rowspan=2>Basic<td>5<td>6<tr><td>7<td>a|b</table>`;
    expect(await text("a.html", `<table><tr><td>Logo<td>Menu<tr><td>Side<td>${table}</table>`)).toBe(
      "Logo\n\nMenu\n\nSide\n\nFees\n\nPlan | Fee 2023 | Fee 2024\nBasic | 5 | 6\nBasic | 7 | a\\|b",
    );
  });

  test.each([
    ['<meta charset="gbk"><p>\xd6\xd0\xce\xc4', "中文"],
    ['<meta http-equiv="Content-Type" content="text/html; charset=iso-8859-1"><p>\x80 \xe9', "€ é"],
    ['<?xml version="1.0" encoding="ISO-8859-2"?><html><p>\xb3', "ł"],
  ])("is read in the encoding that it declares (%#)", async (page, shown) => {
    expect(await text("a.htm", latin1(page))).toBe(shown);
  });
});

describe("CSV", () => {
  const CLEAN = "sku,town,units\nP1,Köln,3\nP2,Hull,4\n";
  const TABLE = "sku | town | units\nP1 | Köln | 3\nP2 | Hull | 4";

  test.each([
    ["semicolons", CLEAN.replaceAll(",", ";")],
    ["Excel's hint", `sep=;\r\n${CLEAN.replaceAll(",", ";")}`],
    ["tabs in UTF-16", Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t").replaceAll("\n", "\r\n")}`, "utf16le")],
    ["a byte order mark and quotes", `\ufeff${CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll(",", ", ")}`],
    ["empty rows and columns", `\n,,,\n${CLEAN.replaceAll("\n", ",,\n\n")}`],
  ])("reads the same with %s", async (_name, content) => {
    expect(await text("a.csv", content)).toBe(TABLE);
  });

  test("titles above the header are no column names, and decimal commas no delimiters", async () => {
    expect(await text("a.csv", `Stock,,\nExported:,2024-03-01\n${CLEAN}`)).toBe(
      `Stock\nExported: | 2024-03-01\n\n${TABLE}`,
    );
    expect(await text("a.csv", "Stock, all\na;b\n1,5;2\n3,5;4")).toBe("Stock, all\n\na | b\n1,5 | 2\n3,5 | 4");
    expect(await text("a.csv", "By,Ann\nOn,1.3.\na,b,c,d\n1,2,3,4\n5,6,7,8")).toMatch(/\n\na \| b \| c \| d\n1/);
    expect(await text("a.csv", "Town,Q1,\n,Units,Price\nHull,1,2")).toBe("Town | Q1 Units | Q1 Price\nHull | 1 | 2");
    expect(await text("a.tsv", 'a\tb\n"open\t1')).toBe('a | b\n"open | 1');
  });
});

test("Markdown keeps its source, less what a page would not show", async () => {
  const source =
    "Caf&eacute; `&lt;`\n\n<script>no()</script>\n\n<!-- no -->\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n    &amp;";
  expect(await text("a.md", source)).toBe("Café `&lt;`\n\na | b\n1 | 2\n\n    &amp;");
});

describe("what a file is", () => {
  const files = oneOfEach("Some words");
  const compound = (inside: string) =>
    Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.from(inside.padEnd(600), "utf16le")]);
  const lock = `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${"11".repeat(32)}> /U <${"22".repeat(32)}> >>`;
  const docx = Buffer.from(files["a.docx"]);
  /** Its directory says that the main part has this length. */
  const claiming = (length: number) => {
    const file = Buffer.from(docx);
    file.writeUInt32LE(length, file.lastIndexOf("x/main.xml") - 22);
    return file;
  };

  test("a stated media type goes before the name, and the bytes decide where neither tells", async () => {
    expect(await read("a.md", latin1("<h1>\xe9"), "Text/HTML; charset=latin1")).toMatchObject({ title: "é" });
    expect(await read("https://example.com/get?as=a.txt", files["a.pdf"])).toMatchObject({
      mediaType: "application/pdf",
    });
    expect(await text("page.php", "<!doctype html><?php echo $a;")).toContain("<?php");
    expect(await text("a.txt", "BMW and MZ make bikes.")).toBe("BMW and MZ make bikes.");
    await expect(read("a.md", "x", "image/png")).rejects.toThrow(/"image\/png", which is none of/);
  });

  test.each([
    ["a.txt", "", /^is empty\.$/],
    ["a.html", "<script>only()</script>", /is empty of text/],
    ["a.pdf", pdfOf([[]]), /run OCR/],
    ["a.pdf", pdfOf([["x"]], "", lock), /needs a password/],
    ["a.docx", compound("EncryptedPackage"), /needs a password/],
    ["a.pdf", "not a PDF", /is not a PDF/],
    ["a.txt", latin1("caf\xe9"), /is not UTF-8 text/],
    ["a.bin", "\x01\0\x02", /is binary/],
    ["a.csv", 'a,b\n1,"2\n3,4', /quote in row 2/],
    ["a.txt", "{\\rtf1\\ansi x}", /is an RTF document, which is not read. Save it as DOCX/],
    ["a.doc", "{\\rtf1\\ansi x}", /is an RTF document/],
    ["a.xls", compound(""), /old Excel workbook/],
    ["a.pptx", compound(""), /old Office file/],
    ["a.odt", zipOf({ "content.xml": "x" }), /OpenDocument/],
    ["book", zipOf({ mimetype: "application/epub+zip" }), /EPUB/],
    ["1700000000", "From: a@example.com\nMIME-Version: 1.0\n\nHello", /is mail/],
    ["a.json", '{"cells": [{"cell_type": "code"}]}', /notebook/],
    ["a.json", '{"metadata": {}, "nbformat": 4}', /notebook/],
    ["a.xml", '<?xml version="1.0"?><rss version="2.0">', /a feed/],
    ["a.xml", '<article xmlns="http://docbook.org/ns/docbook">', /a document in XML/],
    ["a.xml", '<?xml version="1.0"?>\n<?mso-application x?>\n<Workbook xmlns="x">', /flat XML/],
    ["a.txt", Buffer.from("ffd8ffe000104a464946", "hex"), /is an image/],
    ["a.docx", zipOf({ "a.txt": "x" }), /is an archive/],
    ["a.txt", files["a.pdf"], /is a PDF, though its name says plain text. Give it the ending .pdf/],
    ["a.xlsx", docx, /is a Word document, though its name says an Excel workbook/],
    ["a.xls", "<html><table>", /is a web page/],
    ["a.txt", "<!DOCTYPE html><p>x", /is a web page/],
    ["a.docx", docx.subarray(0, 200), /is not a Word document that can be read/],
    ["a.docx", claiming(2 ** 30), /unpacks to more than 256 MiB/],
    ["a.docx", claiming(10), /too many bytes/],
    ["a.docx", docxOf("<a>".repeat(1_001)), /nests its elements/],
    ["a.html", `<table><tr>${"<td colspan=1000 rowspan=0>x".repeat(11)}${"<tr>".repeat(1_000)}`, /10,000,000 cells/],
  ])("%s is refused with the cause (%#)", async (name, content, problem) => {
    await expect(read(name, content)).rejects.toMatchObject({
      name: "Refusal",
      message: expect.stringMatching(problem),
    });
  });
});
