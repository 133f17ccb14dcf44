import { expect, test } from "vitest";
import { Pastes } from "./pastes.ts";

/** The lines that an editor would send for input that comes in these bursts. */
function linesOf(...bursts: string[]): string[] {
  const pastes = new Pastes((line) => line === "/diff");
  const keys = bursts.map((burst) => pastes.keysIn(burst)).join("");
  return keys.split("\r").map((line) => pastes.expand(line));
}

test.each([
  ["typed lines", ["one\r", "two\r"], ["one", "two", ""]],
  ["a marked paste, which waits for Enter", ["See: \x1b[200~a\r\n\tb\r\x1b[201~"], ["See: a\n\tb\n"]],
  ["one that comes in pieces", ["\x1b[200~a\r", "/diff\r\x1b[2", "01~\r"], ["a\n/diff\n", ""]],
  ["an unmarked paste", ["a\r\rb\r"], ["a\n\nb", ""]],
  ["one with no line break at its end", ["a\nb", " and c\r"], ["a\nb and c", ""]],
  ["a message and a command that were typed ahead", ["a\r/diff\r"], ["a", "/diff", ""]],
  ["text that looks like a label", ["[paste 1: 2 lines]\r"], ["[paste 1: 2 lines]", ""]],
])("%s", (_name, bursts, lines) => {
  expect(linesOf(...bursts)).toEqual(lines);
});
