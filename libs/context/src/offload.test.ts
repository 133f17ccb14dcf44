import { OFFLOAD_CHARS } from "@cuebus/functions";
import { expect, test } from "vitest";
import { describeOffloaded, EXCERPT_CHARS, offloadResult, offloadWords } from "./offload.ts";
import { lines, TestAgent } from "./testing/agent.ts";

test("a result is offloaded only past the threshold, and only once", () => {
  const fitting = { text: "x".repeat(OFFLOAD_CHARS), isError: false };
  expect(offloadResult("3", fitting)).toEqual({ result: fitting, files: [] });

  const text = `first\n${"x".repeat(OFFLOAD_CHARS)}\nlast\n`;
  const { result, files } = offloadResult("3", { text, isError: true });
  expect(files).toEqual([{ name: "3.txt", text }]);
  expect(result).toMatchObject({ isError: true, offloaded: true });
  expect(result.text).toMatch(/^first\n.*3 lines, 8012 bytes; all of it is in \.\.\/context\/3\.txt.*\nlast\n$/s);
  expect(result.text.length).toBeLessThan(EXCERPT_CHARS + 120);
  expect(offloadResult("3", { text, isError: false, offloaded: true }).files).toEqual([]);
});

test.each(["", "a"])("no emoji is cut in two, after %j", (shift) => {
  const ends = `${shift}${"😀".repeat(5_000)}${shift}`;
  const text = describeOffloaded({ head: ends, tail: ends, bytes: 1, lines: 1, path: "p" });
  expect(text.isWellFormed() && !text.includes("\ufffd")).toBe(true);
});

test("the notice says what was dropped, and shows no binary data", () => {
  const output = { head: "\0", tail: "\0", bytes: 900, lines: 9, path: "p" };
  expect(describeOffloaded({ ...output, keptBytes: 500 })).toContain("only 500 bytes are kept in p");
  expect(describeOffloaded({ ...output, binary: true })).toMatch(/^\[900 bytes of binary data.*; all of it is in p]$/);
});

test("a person's words stay whole up to a quarter of the limit, counted in tokens", () => {
  const { history } = new TestAgent({ contextLimit: 40_000 });
  const english = lines("task", 30_000);
  expect(offloadWords(history, "task.txt", english)).toEqual({ text: english, files: [] });
  const chinese = "请".repeat(30_000);
  expect(offloadWords(history, "task.txt", chinese).files).toEqual([{ name: "task.txt", text: chinese }]);
});
