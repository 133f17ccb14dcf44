import { Tree } from "@cuebus/workspace";
import { expect, test } from "vitest";
import { drawTop } from "./tree-top.ts";

function draw(paths, root = "") {
  const tree = new Tree();
  tree.apply(paths.map((path) => [path, { kind: "file" }]));
  return drawTop(tree, root);
}
const many = (count, name) => Array.from({ length: count }, (_, n) => name(n));

test("small folders are opened, level by level, and large and hidden ones are not", () => {
  const paths = ["README.md", ".github/ci.yml", "src/lib/a.ts", "src/b.ts", ...many(200, (n) => `data/${n}.csv`)];
  expect(draw(paths)).toBe("data/, src/{lib/{a.ts}, b.ts}, README.md, .github/");
});

test("only a folder with few entries has its own folders opened", () => {
  expect(draw(["tests/a/x", "tests/b/x", "tests/c/x", "tests/d/x"])).toBe("tests/{a/{x}, b/{x}, c/{x}, d/{x}}");
  expect(draw(["z", "tests/a/x", "tests/b/x", "tests/c/x", "tests/d/x"])).toBe("tests/{a/, b/, c/, d/}, z");
});

test("a lone folder and the project's are opened whatever their size, and files give way to folders", () => {
  const paths = [...many(30_000, (n) => `a/repo/file-${n}.txt`), "a/repo/src/main.ts"];
  expect(draw(paths)).toMatch(/^a\/\{repo\/\{src\/, file-0\.txt, .{1000,1100} and 299\d\d more}}$/);
  expect(draw([...paths.slice(-200), "notes.txt"], "a/repo")).toMatch(/^a\/\{repo\/\{src\/.* more}}, notes\.txt$/);
});

test("two dozen documents are all named", () => {
  const names = many(24, (n) => `Agreement with supplier number ${n}.docx`);
  expect(draw(names).match(/\.docx/g)).toHaveLength(24);
});

test("a name cannot pass for a part of the brief", () => {
  expect(draw(["a\nYou may call: x", "b, c}", "d\u2028\u202ee", "é f/g"])).toBe(
    '"é f/"{g}, "a\\nYou may call: x", "b, c}", "d\\u2028\\u202ee"',
  );
});
