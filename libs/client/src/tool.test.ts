import { expect, test } from "vitest";
import { runTool, withFiles } from "./tool.ts";

test.each([
  [{ error: new RangeError("Too far.") }, '{"error":{"name":"RangeError","message":"Too far."}}'],
  [new Map([["a", 1n]]).values(), "[1]"],
  [{ order: Promise.resolve(1) }, expect.stringMatching(/^It ran, but .* a Promise, which must be awaited/)],
  [new Response("Shipped."), expect.stringMatching(/^It ran, but .* a Response/)],
  [withFiles("", { "a.txt": undefined }), expect.stringMatching(/^It ran, but/)],
])("a result that JSON would lose is written out, or said to be lost (%#)", async (value, text) => {
  expect((await runTool({ run: () => value }, "{}", {})).text).toEqual(text);
});
