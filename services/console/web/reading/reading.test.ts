import { describe, expect, test } from "vitest";
import { MAX_RUN_CHARS, piecesOf } from "../state/pieces.ts";
import { destinationOf, namesItself } from "./destination.ts";
import { parseMarkdown } from "./parse/markdown.ts";
import { checkSvg } from "./parse/svg.ts";
import { parseTable } from "./parse/table.ts";
import { wordsIn } from "./parse/tree.ts";
import { indentJson, readable } from "./text.ts";

describe("an address", () => {
  const leadsTo = (address, base) => Object.values(destinationOf(address, base, "http://console.test")).join(" ");

  test.each([
    ["https://example.com/a", "outside https://example.com/a example.com/a"],
    ["https://bank.test@evil.test", "outside https://bank.test@evil.test/ evil.test"],
    ["//аpple.test", "outside https://xn--pple-43d.test/ xn--pple-43d.test"],
    ["mailto:a@b.test", "outside mailto:a@b.test a@b.test"],
    ["a%20b.png?raw=1#top", "file docs/a b.png"],
    ["100%.png", "file docs/100%.png"],
    ["../src/a.ts:12", "file src/a.ts"],
    ["/LICENSE", "file LICENSE"],
    ["sandbox:/task/workspace/out/a.csv", "file out/a.csv"],
    ["file:///task/notes/plan.md", "file ../notes/plan.md"],
    ["#Z%C3%BCrich", "anchor zürich"],
  ])("%s in a file is %s", (address, expected) => expect(leadsTo(address, "docs/a.md")).toBe(expected));

  test.each([
    "javascript:alert(1)",
    " JaVa\tScript:alert(1)",
    "data:text/html,a",
    "blob:http://console.test/1",
    "http://console.test/#/keys",
    "http://localhost:7421/#/tasks?%6Bey=theirs",
    "http://localhost:7421/#key=theirs",
    "http://",
    "../../etc/passwd",
    "/tmp/a.png",
  ])("%s in an answer leads nowhere", (address) => expect(leadsTo(address, undefined)).toBe("none"));

  test("needs no telling only if its words are plainly the address", () => {
    expect(namesItself("example.com", "https://example.com/")).toBe(true);
    expect(namesItself("https://bank.test", "https://evil.test/")).toBe(false);
    expect(namesItself("https://bank.test@evil.test", "https://bank.test@evil.test/")).toBe(false);
  });
});

describe("Markdown", () => {
  test("loses no word to HTML or to its length, and takes no file's name for a site", () => {
    const text = `<details>List<String></details> <!-- README.md --> ${"word ".repeat(3_000)}end`;
    const { nodes } = parseMarkdown(text, true);
    expect(wordsIn(nodes)).toBe(text);
    expect(nodes[0].children.map((node) => node.class ?? typeof node).join()).toMatch(/^(string,run-end,){3}string$/);
  });

  test("keeps the line breaks of a message, and joins the lines of a file", () => {
    expect(parseMarkdown("a\r\nb", true).nodes[0].children[1].kind).toBe("br");
    expect(wordsIn(parseMarkdown("\ufeffa\r\nb", false).nodes)).toBe("a b");
  });

  test("gives each block the direction of its first letter", () => {
    expect(parseMarkdown("- 1 שלום a\n\n> a مرحبا\n\n12", true).nodes.map(({ dir }) => dir)).toEqual([
      "rtl",
      "ltr",
      undefined,
    ]);
  });

  test("says when it is too deep or too large", () => {
    for (const deep of [`${">".repeat(500)} a`, "*a ".repeat(500) + " b*".repeat(500).trimStart()]) {
      expect(() => parseMarkdown(deep, true)).toThrow("nests more than 40 deep");
    }
    const repeated = parseMarkdown(`[a]: https://a.test/${"x".repeat(100_000)}\n\n${"[a] ".repeat(1_000)}`, true);
    expect(repeated.isCut).toBe(true);
    expect(wordsIn(repeated.nodes).length).toBeLessThan(300);
  });
});

describe("a table", () => {
  const cellsOf = (text, isWhole = true) => {
    const { columns, rows } = parseTable(text, isWhole);
    return [columns.map(({ name }) => name), ...rows].map((row) => row.join("|"));
  };

  test.each([
    ['\ufeffa,b\r\n"x, ""y""","1\r\n2"\r\n\r\n', ["a|b", 'x, "y"|1\n2']],
    ["a;b\r1,5;2,5\r", ["a|b", "1,5|2,5"]],
    ['a\tb\tc\n\t\t"5 disk\n', ["a|b|c", '||"5 disk']],
    ['sep=;\na;b\n="007";2', ["a|b", "007|2"]],
    ["a,b\n1\n1,2,3", ["a|b|", "1", "1|2|3"]],
    ["Sales,,\n\na,b,c\n1,2,3", ["a|b|c", "1|2|3"]],
    [",a\n0,x", ["|a", "0|x"]],
    ["a\n1\n\n2\n", ["a", "1", "", "2"]],
  ])("is read from %j", (text, expected) => expect(cellsOf(text)).toEqual(expected));

  test("shows no row that was cut short, and names a quote that is never closed", () => {
    expect(cellsOf("a,b\n1,20\n3,4", false)).toEqual(["a|b", "1|20"]);
    expect(() => cellsOf('a,b\n1,"2\n3,4')).toThrow("quote in row 2");
  });

  test("has fewer rows to a page where they are wide or long", () => {
    expect(parseTable("1,2\n".repeat(1_101), true).pages).toEqual([0, 500, 1_000]);
    expect(parseTable(`${"1,".repeat(499)}1\n`.repeat(21), true).pages).toEqual([0, 10]);
    expect(parseTable(`${"a".repeat(2_000)}\n`.repeat(150), true).pages).toEqual([0, 101]);
  });
});

test("an SVG that multiplies its shapes is refused", () => {
  const levels = (count) =>
    Array.from({ length: count }, (_, at) => `<g id="g${at + 1}">${`<use href="#g${at}"/>`.repeat(10)}</g>`).join("");
  expect(checkSvg(`<svg><path id="g0" fill="#fff"/>${levels(3)}</svg>`)).toBe(true);
  expect(() => checkSvg(`<svg><path id="g0"/>${levels(9)}</svg>`)).toThrow("more than 50,000 shapes");
  expect(() => checkSvg('<!DOCTYPE svg [<!ENTITY a "<g/>">]><svg>&a;</svg>')).toThrow("entities");
});

test("JSON is indented with nothing else changed", () => {
  expect(indentJson('{"b":[12345678901234567890, 1.10],"1":{},"s":"a, \\"[: "}')).toBe(
    '{\n  "b": [\n    12345678901234567890,\n    1.10\n  ],\n  "1": {},\n  "s": "a, \\"[: "\n}',
  );
  expect(indentJson("[".repeat(1_000)).length).toBeLessThan(50_000);
});

test("hidden characters are spelled out, but not those that make up an emoji", () => {
  const wales = "🏴\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}";
  expect(readable(`${wales} 👩‍👧 a\u202e 🏴\u{e0061}`)).toBe(`${wales} 👩‍👧 a‹U+202E› 🏴‹U+E0061›`);
});

test("a long text is cut between lines, words or whole characters", () => {
  for (const unit of ["a line\n", "word ", "😀"]) {
    const text = `x${unit.repeat(MAX_RUN_CHARS)}`;
    expect(piecesOf(text).join("")).toBe(text);
    expect(piecesOf(text).every((piece) => piece.length <= MAX_RUN_CHARS && piece.endsWith(unit))).toBe(true);
  }
});
