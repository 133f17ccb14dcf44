// An agent with no shell reads plain text from the store. It must see just what the supervisor would have shown.
import { CHUNK_BYTES } from "@cuebus/actors";
import { startTestBus } from "@cuebus/actors/testing";
import { PAGE_BYTES, readStored } from "@cuebus/functions";
import { expect, onTestFinished, test } from "vitest";
import { newTask, startService } from "./testing/rig.ts";

const PLAIN = {
  empty: "",
  mark: "\ufeff",
  "no-end": "\ufeffone\r\ntwo\n\nthree",
  lines: "a line\n".repeat(2_001),
  page: `${"x".repeat(PAGE_BYTES - 1)}\n`,
  over: `${"x".repeat(PAGE_BYTES)}\n`,
  wide: `short\n${"€😀".repeat(10_000)}\nend\n`,
  chunks: `${"é".repeat(999)}\n`.repeat(CHUNK_BYTES / 1_000),
  nul: "a\0b",
};
const OTHERS = {
  cr: "one\rtwo\r",
  latin: Buffer.from("café", "latin1"),
  utf16: Buffer.from("\ufeffwide", "utf16le"),
  pdf: "%PDF-1.4\n",
  zip: "PK\x03\x04",
};
const ASKED = [{}, { offset: 2, limit: 1 }, { offset: 2, column: 31_997 }, { column: 2 }, { offset: 4, limit: 2 }];
const FAR = [{ offset: 2_001 }, { offset: Math.floor(CHUNK_BYTES / 1_999) }];

function stored(content, args) {
  const bytes = Buffer.from(content);
  const starts = Array.from({ length: Math.ceil(bytes.length / CHUNK_BYTES) }, (_, at) => at * CHUNK_BYTES);
  const pieces = starts.map((at) => bytes.subarray(at, at + CHUNK_BYTES));
  return readStored(args, { size: bytes.length, pieces }, false);
}

test("pages and their wording are the sandbox's, and what is not plain is left to it", async () => {
  const { bus, stop } = await startTestBus();
  const service = await startService(bus);
  onTestFinished(() => service.stop().then(stop));
  const task = await newTask(bus, { files: PLAIN });
  const cases = Object.keys(PLAIN).flatMap((path) => [...ASKED, ...FAR].map((asked) => ({ path, ...asked })));
  await Promise.all(
    cases.map(async (args) => {
      const { text, isError } = await task.call("file_read", args, { callable: ["file_read"] });
      expect(await stored(PLAIN[args.path], args), JSON.stringify(args)).toEqual({
        result: { text, isError },
        isPlain: true,
      });
    }),
  );
  for (const [path, content] of Object.entries(OTHERS))
    expect((await stored(content, { path })).isPlain, path).toBe(false);
});
