import { Readable } from "node:stream";
import { chunkHash } from "@cuebus/actors";
import { ContentReader } from "@cuebus/workspace";
import { expect, test } from "vitest";
import { resultOf } from "./reply.ts";

async function take(pieces, type, status = 200) {
  const chunks = new Map();
  const blobs = {
    putChunk: async (bytes) => void chunks.set(chunkHash(bytes), bytes),
    getChunk: async (name) => chunks.get(name),
  };
  const reply = { status, headers: { "content-type": type }, call: { method: "GET" }, body: Readable.from(pieces) };
  const { result, files } = await resultOf(reply, { callId: "3", blobs, takesImages: true, canPage: true });
  return { ...result, files, stored: () => new ContentReader(blobs).whole(files[0]) };
}

test("an empty reply says its status, and text is read in its own encoding", async () => {
  expect((await take([], "", 204)).text).toBe("HTTP 204");
  expect((await take([Buffer.from("café", "latin1")], "text/plain; charset=ISO-8859-1")).text).toBe("café");
  expect((await take([Buffer.from('{"a": "cut')], "application/json")).text).toBe('{"a": "cut');
});

test("binary data is stored as it came, and named", async () => {
  const bytes = Buffer.from([0x50, 0x4b, 3, 4, 0, 0, 0xff]);
  const { text, stored } = await take([bytes], "application/zip");
  expect([text, await stored()]).toEqual(["[application/zip, 7 bytes: ../context/3-reply.zip]", bytes]);
});

test("a long reply is stored whole, with the characters that its pieces cut", async () => {
  const bytes = Buffer.from("€uro\n".repeat(400_000));
  const { text, offloaded, stored } = await take([bytes.subarray(0, 1), bytes.subarray(1)], "text/plain");
  expect([offloaded, (await stored()).equals(bytes), text.length < 2_500]).toEqual([true, true, true]);
  expect(text).toContain("400000 lines, 2800000 bytes; all of it is in ../context/3.txt");
});

test("an endless reply is cut off at the limit", async () => {
  const piece = Buffer.alloc(2 ** 20, "x");
  const endless = (function* () {
    for (;;) yield piece;
  })();
  const { text, files } = await take(endless, "text/plain");
  expect([files[0].size, text.endsWith("the rest was dropped.]")]).toEqual([60 * 2 ** 20, true]);
});
