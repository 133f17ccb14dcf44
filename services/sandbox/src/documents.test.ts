import { startTestBus } from "@cuebus/actors/testing";
import { docxOf, oneOfEach, pdfOf, xlsxOf } from "@cuebus/documents/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newTask, startService } from "./testing/rig.ts";

const ROWS = 3_000;
const word = (text) => `<c t="str"><v>${text}</v></c>`;
const rows = Array.from({ length: ROWS }, (_, at) => `<row>${word(`Town ${at}`)}<c><v>${at}.5</v></c></row>`);
// Chinese, for which a PDF needs the character maps of its parser's package.
const some = oneOfEach("报销");
const files = {
  "no ending": some["a.pdf"],
  "word.txt": some["a.docx"],
  "deck.pptx": some["a.pptx"],
  "text.pdf": "A PDF begins with %PDF-1.4\n",
  "scan.pdf": pdfOf([[]]),
  "drawn.docx": docxOf("<w:p><w:r><w:t>See</w:t><w:drawing><pic:pic/></w:drawing></w:r></w:p>", {
    "media/a": ["image", ""],
  }),
  "two.pdf": pdfOf([["One"], ["Two"]]),
  "book.xlsx": xlsxOf({
    Sales: `<row>${word("Report")}</row><row>${word("Town")}${word("Units")}</row>${rows.join("")}`,
    Rest: `<row>${word("End")}</row>`,
  }),
};

let nats, service, task;
const read = async (path, more = {}) => (await task.call("file_read", { path, ...more })).text;
beforeAll(async () => {
  nats = await startTestBus();
  service = await startService(nats.bus);
  task = await newTask(nats.bus, { files });
});
afterAll(async () => {
  await service.stop();
  await nats.stop();
});

test("a document is known by its content", async () => {
  expect(await Promise.all(["no ending", "word.txt", "deck.pptx", "text.pdf"].map((path) => read(path)))).toEqual([
    "[page 1 of 1]\n报销\n",
    "[the text of a Word document]\n报销\n",
    "[slide 1 of 1]\n报销\n",
    files["text.pdf"],
  ]);
});

test("a document's pictures can be found", async () => {
  expect(await read("drawn.docx")).toMatch(/^\[to see its pictures, unzip it: .*x\/media\/a.xml]\n.*\[Picture]/s);
  expect(await task.text("doc2text drawn.docx >/dev/null")).toMatch(/^drawn.docx: \[to see its pictures, unzip it/);
});

test("a workbook is paged to its end, and each page tells its sheet and its columns", async () => {
  const pages = [];
  for (let offset = 1; offset; offset = Number(/next: offset=(\d+)]$/.exec(pages.at(-1))?.[1])) {
    pages.push(await read("book.xlsx", { offset }));
  }
  expect(pages.length).toBeGreaterThan(2);
  expect(Math.max(...pages.map((page) => page.lastIndexOf("\n")))).toBeLessThan(32_000);
  expect(pages[0]).toMatch(/^\[offsets: sheet 1 of 2: "Sales", A1:B3002 at 1; sheet 2 of 2: "Rest", A1:A1 at 3006]\n/);
  expect(pages[1].split("\n").slice(0, 3)).toEqual([
    '[sheet 1 of 2: "Sales", A1:B3002, continued]',
    "[columns: row | A | B]",
    "[columns: 2 | Town | Units]",
  ]);
  expect(pages.join("\n").match(/^\d+ \| Town \d+ .*/gm)).toEqual(
    rows.map((_, at) => `${at + 3} | Town ${at} | ${at}.5`),
  );
  expect(await read("book.xlsx", { offset: 3006 })).toBe('[sheet 2 of 2: "Rest", A1:A1]\nrow | A\n1 | End\n');
});

test("a content is parsed once, and a changed file anew, though its size and time are the same", async () => {
  await read("two.pdf");
  expect(await task.text("DOC2TEXT_PARSER=/none doc2text two.pdf")).toContain("Two");
  await task.shell("cp -p two.pdf was.pdf; sed s/Two/Six/ was.pdf > two.pdf; touch -r was.pdf two.pdf");
  expect(await read("two.pdf", { offset: 5 })).toBe("[page 2 of 2, continued]\nSix\n");
});

test("the text that is kept is neither stored nor counted as a temporary file", async () => {
  await read("deck.pptx");
  expect(await task.text("ls -A /tmp")).toBe(".doc2text\n");
  expect(JSON.stringify(await task.records())).not.toContain('"temporary":true');
  await task.shell("touch /tmp/mine");
  expect(JSON.stringify(await task.records())).toContain('"temporary":true');
});

test("text is not written over a document", async () => {
  for (const path of ["no ending", "word.txt"]) {
    const edit = await task.call("file_edit", { path, old: "P", new: "Q", all: true });
    const write = await task.call("file_write", { path, content: "new" });
    for (const { text } of [edit, write]) expect(text).toMatch(/not changed: it is .* which text would corrupt/);
    expect(await task.stored(path)).toEqual(files[path]);
  }
  expect((await task.call("file_edit", { path: "text.pdf", old: "A", new: "Any", all: true })).isError).toBe(false);
});

test("a refusal advises no command to an agent that has no shell", async () => {
  expect(await task.call("file_read", { path: "scan.pdf" }, { callable: ["file_read"] })).toMatchObject({
    isError: true,
    text: "scan.pdf is a PDF with no text on its one page: a scan, or blank. A scan needs OCR first.",
  });
});

test("grep searches the text, by the lines that file_read has, and names what it could not search", async () => {
  await task.shell("cp 'no ending' copy.pdf");
  const unsearched = "not searched: scan.pdf is a PDF with no text on its one page: a scan, or blank";
  expect((await task.call("grep", { pattern: "报|^1 . End" })).text.split("\n")).toEqual([
    `[${unsearched}]`,
    "book.xlsx:3008:[sheet Rest] 1 | End",
    "copy.pdf:2:[page 1] 报销",
    "deck.pptx:2:[slide 1] 报销",
    "no ending:2:[page 1] 报销",
    "word.txt:2:报销",
    "",
  ]);
  expect((await task.call("grep", { pattern: "x", path: "scan.pdf" })).text).toBe(`[no matches; ${unsearched}]`);
});

test("commands get a document's text, and a sheet's values", async () => {
  const sum = await task.text(`doc2text --sheet sales book.xlsx | awk -F, '{ sum += $2 } END { printf "%d", sum }'`);
  expect(sum).toBe(String(ROWS ** 2 / 2));
  expect(await task.text("set -o pipefail; doc2text scan.pdf deck.pptx 'no ending' | grep 报")).toMatch(
    /^scan.pdf is a PDF with no text.*\ndeck.pptx:slide 1:报销\nno ending:page 1:报销\n\[exit 1]$/,
  );
});
