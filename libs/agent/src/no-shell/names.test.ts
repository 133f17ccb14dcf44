import { expect, test } from "vitest";
import { functionNames } from "./names.ts";

const TARGETS = ["shop getOrder", "git repos/get", "a b.c", "a b/c", "a_b c", "file read", "1up é", "1up ü"]
  .concat(["one", "two"].map((end) => `long ${"x".repeat(100)}${end}`))
  .map((target) => ({ api: target.split(" ")[0], operation: target.split(" ")[1] }));

test("names fit every provider, clash with none, and do not depend on the order", () => {
  const names = functionNames(TARGETS, new Set(["file_read"]));
  expect(names.slice(0, 2)).toEqual(["shop_getOrder", "git_repos_get"]);
  expect(names.filter((name) => !/^[A-Za-z][\w-]{0,63}$/.test(name))).toEqual([]);
  expect(new Set([...names, "file_read"]).size).toBe(TARGETS.length + 1);
  expect(functionNames(TARGETS.toReversed(), new Set(["file_read"]))).toEqual(names.toReversed());
});
