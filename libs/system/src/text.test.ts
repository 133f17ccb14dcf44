import { expect, test } from "vitest";
import { headOf, tailOf } from "./text.ts";

test("no cut splits an emoji", () => {
  const text = "a😀b";
  expect([0, 1, 2, 3, 4, 5].map((n) => headOf(text, n))).toEqual(["", "a", "a", "a😀", "a😀b", "a😀b"]);
  expect([0, 1, 2, 3, 4, 5].map((n) => tailOf(text, n))).toEqual(["", "b", "b", "😀b", "a😀b", "a😀b"]);
});
