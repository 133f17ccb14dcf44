import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { CHUNK_BYTES } from "@cuebus/actors";
import { newTaskKey, startTestBus } from "@cuebus/actors/testing";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { ContentReader, ContentWriter, createUpload, readManifest, Tree, writeManifest } from "./index.ts";

let nats;
beforeAll(async () => {
  nats = await startTestBus();
});
afterAll(() => nats.stop());

async function upload(entries, limits?) {
  const blobs = nats.bus.blobs(newTaskKey());
  const puts = vi.spyOn(blobs, "putChunk");
  const uploading = createUpload(blobs, limits);
  for (const { parts, ...entry } of entries) await uploading.add({ kind: "file", ...entry }, parts);
  const { changes, topLevel } = await uploading.finish();
  const tree = new Tree();
  tree.apply((await readManifest(blobs, await writeManifest(blobs, { version: 1, changes }))).changes);
  return { blobs, tree, topLevel, puts };
}

test("files of every size come back whole, however they arrive", async () => {
  const sizes = [0, 1, CHUNK_BYTES / 4, CHUNK_BYTES / 4 + 1, CHUNK_BYTES, CHUNK_BYTES + 1, 3 * CHUNK_BYTES + 7];
  const files = sizes.map((size) => randomBytes(size));
  const { blobs, tree } = await upload(
    files.flatMap((bytes, index) => [
      { path: `whole${index}`, parts: [bytes] },
      { path: `split${index}`, parts: [bytes.subarray(0, 1000), Buffer.alloc(0), bytes.subarray(1000)] },
    ]),
  );
  const reader = new ContentReader(blobs);
  for (const [index, bytes] of files.entries()) {
    expect(tree.get(`whole${index}`).digest).toBe(tree.get(`split${index}`).digest);
    for (const path of [`whole${index}`, `split${index}`]) {
      expect((await buffer(reader.read(tree.get(path)))).equals(bytes)).toBe(true);
    }
  }
});

test("small files share chunks, which a listing fetches once each", async () => {
  const entries = Array.from({ length: 2000 }, (_, n) => ({ path: `src/${n}`, parts: [Buffer.alloc(1000, `${n},`)] }));
  const { blobs, tree, puts } = await upload(entries);
  expect(puts).toHaveBeenCalledTimes(4 + 1);
  const gets = vi.spyOn(blobs, "getChunk");
  const reader = new ContentReader(blobs);
  for (const { path, node } of [...tree.list("src")].slice(1)) {
    expect(await buffer(reader.read(node)).then(String)).toBe(Buffer.alloc(1000, `${path.slice(4)},`).toString());
  }
  expect(gets).toHaveBeenCalledTimes(4);
});

test("appending to a large file stores only its last chunk", async () => {
  const blobs = nats.bus.blobs(newTaskKey());
  const writer = new ContentWriter(blobs);
  const bytes = randomBytes(3 * CHUNK_BYTES + 5);
  const first = await writer.add([bytes]);
  const puts = vi.spyOn(blobs, "putChunk");
  await writer.add([bytes, Buffer.from("more")], first);
  await writer.flush();
  expect(puts).toHaveBeenCalledTimes(1);
});

test("paths are made plain, folders are implied, and only permission bits are kept", async () => {
  const { tree, topLevel } = await upload([
    { path: "./a//b", mode: 0o104755 },
    { path: "a/", kind: "folder", mode: 0o700 },
    { path: "c/d", kind: "link", linkTarget: "/etc/passwd" },
    { path: "e" },
  ]);
  expect(topLevel).toEqual(["a/", "c/", "e"]);
  expect([...tree.list()]).toMatchObject([
    { path: "a", node: { kind: "folder", mode: 0o700 } },
    { path: "a/b", node: { kind: "file", mode: 0o755 } },
    { path: "c", node: { kind: "folder", mode: 0o755 } },
    { path: "c/d", node: { kind: "link", target: "/etc/passwd" } },
    { path: "e", node: { kind: "file", mode: 0o644 } },
  ]);
});

const link = { path: "a", kind: "link", linkTarget: "/" };

test.each([
  ["leads out", [{ path: "../notes/x" }]],
  ["leads out", [{ path: "a/../../x" }]],
  ["leads out", [{ path: "/etc/x" }]],
  ["is empty", [{ path: "./" }]],
  ["forbidden character", [{ path: "a\0b" }]],
  ["more than 255 bytes", [{ path: "é".repeat(128) }]],
  ["folders deep", [{ path: "a/".repeat(200) }]],
  ["comes twice", [{ path: "a" }, { path: "./a" }]],
  ["lies under the link", [link, { path: "a/b/c" }]],
  ["lies under the file", [{ path: "a" }, { path: "a/b" }]],
  ["other paths lie under it", [{ path: "a/b" }, link]],
  ["target is empty", [{ path: "a", kind: "link" }]],
  ["yet has content", [{ path: "a", kind: "folder", parts: [Buffer.from("x")] }]],
  ["at most 10 bytes", [{ path: "a", parts: [Buffer.alloc(6), Buffer.alloc(6)] }]],
  ["at most 3 files", [{ path: "a/b/c/d" }]],
])("refuses: %s", async (message, entries) => {
  await expect(upload(entries, { bytes: 10, entries: 3 })).rejects.toMatchObject({
    name: "CuebusError",
    message: expect.stringContaining(message),
  });
});

test("refuses paths that together would fill the memory", async () => {
  const links = Array.from({ length: 17_000 }, (_, n) => ({
    path: `${n}`,
    kind: "link",
    linkTarget: "t".repeat(4_000),
  }));
  await expect(upload(links)).rejects.toThrow("An upload may hold at most 64 MB of paths.");
});
