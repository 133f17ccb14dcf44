import { expect, test } from "vitest";
import { Tree } from "./tree.ts";

const file = (digest, more = {}) => ({ kind: "file", mode: 0o644, size: 1, digest, chunks: ["c"], ...more });
const link = (target) => ({ kind: "link", target });

function treeOf(nodes, tree = new Tree()) {
  tree.apply(Object.entries(nodes));
  return tree;
}

test("trees differ by content, mode and link target, and not by time or packing", () => {
  const before = treeOf({ a: file("1"), b: file("1"), c: file("1"), d: link("x"), "e/f": file("1") });
  const after = treeOf(
    {
      a: file("1", { chunks: ["other"], offset: 9, modifiedMs: 5 }),
      b: file("2"),
      c: file("1", { mode: 0o755 }),
      d: link("y"),
      e: null,
      g: file("1"),
    },
    before.clone(),
  );
  expect([...after.compare(before)].map(({ path, change }) => `${path} ${change}`)).toEqual([
    "a unchanged",
    "b modified",
    "c modified",
    "d modified",
    "e deleted",
    "e/f deleted",
    "g added",
  ]);
});

test("nothing ever lies under a link or a file", () => {
  const tree = treeOf({ "a/b": file("1"), a: link("/"), c: link("/"), "c/d": file("1") });
  expect([...tree.list()].map(({ path, node }) => `${path} ${node.kind}`)).toEqual(["a link", "c folder", "c/d file"]);
});

test("each of the three folders is listed by itself", () => {
  const tree = treeOf({ notes: file("1"), "../notes/n": file("2"), "../context/c": file("3") });
  const paths = (under) => [...tree.list(under)].map(({ path }) => path);
  expect(["", "../notes", "../context", "notes", "../other"].map(paths)).toEqual([
    ["notes"],
    ["../notes/n"],
    ["../context/c"],
    ["notes"],
    [],
  ]);
});
