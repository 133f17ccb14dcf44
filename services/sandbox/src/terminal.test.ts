import { expect, test } from "vitest";
import { asLastDrawn } from "./terminal.ts";

test.each([
  ["\x1b[1;31mFAILED\x1b[0m a\n", "FAILED a\n"],
  ["\r 1%|#\r\x1b[K50%|##\r100%|###\r\nnext\n", "100%|###\nnext\n"],
  ["Fetching\r(1/3)\r(2/3)\rerror: refused\n", "Fetching\r(2/3)\rerror: refused\n"],
])("%j is shown as %j", (written, shown) => {
  expect(asLastDrawn(written)).toBe(shown);
});

test.each(["a 5%\r\nb 6%\r\n", "day,sum\r1/2/2026,7\r2/2/2026,8\r"])("the lines of the file %j all stay", (text) => {
  expect(asLastDrawn(text)).toBe(text);
});

test("a table whose lines end in CR keeps its rows, though they hold shares or times", () => {
  for (const table of ["a,5%\rb,7%\r", "1\t10:00:00\r2\t11:00:00\r", "a;5 %\rb;7 %"]) {
    expect(asLastDrawn(table)).toBe(table);
  }
  expect(asLastDrawn("1,024 5%, 1 MB/s\r2,048 9%, 1 MB/s")).toBe("2,048 9%, 1 MB/s");
});
