import * as fc from "fast-check";
import { expect, test } from "vitest";
import { forEditing, nameIn, readAgentFile, withEdit } from "./file-text.ts";

test("an edit changes no byte but its own", () => {
  const text = fc.string({ unit: fc.constantFrom("a", " ", "\n", "\r\n", "\r", "\uFEFF", "\u200b") });
  fc.assert(
    fc.property(text, (original) => withEdit(original, forEditing(original)) === original),
    { seed: 1 },
  );
  expect(withEdit("\uFEFFa\r\nb\n\r\n\nc\r\nd \n", "A\nb\n\n\nc\nnew\nd \n")).toBe(
    "\uFEFFA\r\nb\n\r\n\nc\r\nnew\r\nd \n",
  );
});

test("a name is read as the service reads it, and a file that is not UTF-8 is refused", async () => {
  const heads = [
    "name: 'a' # b",
    "Name: >-\n  a",
    '{"name": "a"}',
    "description: Use when: x\nname: a",
    "x: &y a\nNAme: *y",
  ];
  for (const head of heads) expect(await nameIn(`\uFEFF---\r\n${head}\r\n---\r\nname: b`)).toBe("a");
  expect(await nameIn("name: a")).toBe("");
  for (const encoding of ["latin1", "utf16le"] as const)
    await expect(readAgentFile(new File([Buffer.from("é-", encoding)], "a.md"))).rejects.toThrow(
      "a.md: it is not UTF-8",
    );
});
