import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { chunkHash } from "@cuebus/actors";
import { bytesOfName, ContentReader, ContentWriter, Tree } from "@cuebus/workspace";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { patchOf } from "./patch.ts";

const scratch = fs.mkdtempSync(join(tmpdir(), "cuebus-patch-"));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

const chunks = new Map();
const blobs = {
  putChunk: async (bytes) => chunks.set(chunkHash(bytes), Buffer.from(bytes)) && chunkHash(bytes),
  getChunk: async (name) => chunks.get(name),
};

/** Each value is a file's content, `{ target }` for a link or `{ script }`. A later path displaces an earlier one in its way. */
async function treeOf(files) {
  const [tree, writer] = [new Tree(), new ContentWriter(blobs)];
  for (const [path, file] of Object.entries(files)) {
    const node = file.target
      ? undefined
      : { kind: "file", mode: file.script ? 0o755 : 0o644, ...(await writer.add([Buffer.from(file.script ?? file)])) };
    tree.apply([[path, node ?? { kind: "link", target: file.target }]]);
  }
  await writer.flush();
  return tree;
}

async function write(tree) {
  const folder = fs.mkdtempSync(join(scratch, "tree-"));
  for (const { path, node } of tree.list()) {
    const place = bytesOfName(join(folder, path));
    fs.mkdirSync(bytesOfName(dirname(join(folder, path))), { recursive: true });
    if (node.kind === "link") fs.symlinkSync(node.target, place);
    if (node.kind !== "file") continue;
    fs.writeFileSync(place, Buffer.concat(await Array.fromAsync(new ContentReader(blobs).read(node))), node);
  }
  return folder;
}

/** Every file and link below a folder, with what git keeps of it. */
function read(folder, prefix = "") {
  return fs
    .readdirSync(folder, "buffer")
    .sort(Buffer.compare)
    .flatMap((name) => {
      const [place, path] = [
        Buffer.concat([Buffer.from(folder), Buffer.from("/"), name]),
        prefix + name.toString("latin1"),
      ];
      const stat = fs.lstatSync(place);
      if (stat.isDirectory()) return read(place, `${path}/`);
      return [
        [path, stat.isFile() ? `${stat.mode & 0o100} ${chunkHash(fs.readFileSync(place))}` : fs.readlinkSync(place)],
      ];
    });
}

async function patchBetween(old, now) {
  return Buffer.concat(await Array.fromAsync(patchOf(now.compare(old), new ContentReader(blobs), [])));
}

async function expectToApply(before, after) {
  const [old, now] = [await treeOf(before), await treeOf(after)];
  const [input, cwd] = [await patchBetween(old, now), await write(old)];
  const env = { PATH: process.env.PATH, GIT_CEILING_DIRECTORIES: scratch, GIT_CONFIG_NOSYSTEM: "1" };
  if (input.length > 0) execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd, input, env });
  expect(read(cwd)).toEqual(read(await write(now)));
}

const text = (content) => Buffer.from(content, "latin1");

test("a changed line reads as git would show it", async () => {
  const patch = await patchBetween(
    await treeOf({ "a.txt": text("one\ntwo\n") }),
    await treeOf({ "a.txt": text("one\n2\n") }),
  );
  expect(patch.toString().replace(/[0-9a-f]{40}/g, "ID")).toBe(
    "diff --git a/a.txt b/a.txt\nindex ID..ID 100644\n--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n",
  );
});

test("git applies the patch between any two workspaces", async () => {
  const name = fc.constantFrom(
    "a",
    "b",
    "a/b",
    "b/c/d",
    "with space",
    'quo"te\\',
    "tab\tnew\nline",
    "naïve 日本",
    "x\udce9",
    "-- x ",
  );
  const line = fc.constantFrom(
    "one\n",
    "two\r\n",
    "\n",
    "\r",
    "caf\xe9\n",
    "\xef\xbb\xbf",
    "end",
    "-- a/x\n",
    "\\ No\n",
    "\x85\v\f",
  );
  const lines = fc.array(line, { maxLength: 14 }).map((all) => text(all.join("")));
  const file = fc.oneof(
    { arbitrary: lines, weight: 5 },
    fc.uint8Array({ maxLength: 300 }).map((bytes) => Buffer.from([0, ...bytes])),
    lines.map((script) => ({ script })),
    fc.constantFrom("a", "/etc/hostname", "../out").map((target) => ({ target })),
  );
  const files = fc.dictionary(name, file, { minKeys: 4, maxKeys: 9 });
  await fc.assert(fc.asyncProperty(files, files, expectToApply), { seed: 1, numRuns: 80 });
});

test("a change of mode alone, and empty files that come and go, apply", async () => {
  const same = text("echo\n");
  await expectToApply(
    { run: same, "was empty": text(""), emptied: same },
    { run: { script: same }, "is empty": text(""), emptied: text("") },
  );
});

test("large binary files, and texts with nothing in common, apply", async () => {
  const prose = (word) => text(Array.from({ length: 30_000 }, (_, line) => `${word} ${line}\n`).join(""));
  await expectToApply(
    { data: randomBytes(700_000), log: prose("old") },
    { data: randomBytes(1_200_000), log: prose("new") },
  );
});

test("git's own files are left out, since it refuses a patch that names them", async () => {
  const now = await treeOf({ ".git/HEAD": text("x"), "sub/.git/config": text("x"), ".gitignore": text("x\n") });
  expect((await patchBetween(new Tree(), now)).toString().match(/^diff .*/gm)).toEqual([
    "diff --git a/.gitignore b/.gitignore",
  ]);
});
