import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { trackedIn } from "./git-index.ts";

test.each([
  [2, "sha1", 20],
  [3, "sha1", 20],
  [4, "sha256", 32],
])("an index of version %i with %s ids is read as git wrote it, and a cut one in part", (version, format, idBytes) => {
  const cwd = mkdtempSync(join(tmpdir(), "cuebus-index-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  // The next path drops more of this one than a byte can say.
  const long = `a/${"é".repeat(100)}`;
  const script = `git init -q --object-format=${format}; mkdir a; touch a/b ${long} run; chmod +x run; ln -s a link
    git add ${version === 3 ? "-N" : ""} .; git update-index --index-version ${version}`;
  execFileSync("sh", ["-ec", script], { cwd, env: { PATH: process.env.PATH } });
  const bytes = readFileSync(join(cwd, ".git/index"));
  const read = (length: number): string[] =>
    [...trackedIn({ bytes: bytes.subarray(0, length), idBytes })].map(
      ({ path, isLink, isExecutable }) => path + (isLink ? "@" : isExecutable ? "*" : ""),
    );
  const all = ["a/b", long, "link@", "run*"];
  expect([bytes[7], read(bytes.length)]).toEqual([version, all]);
  for (let length = 0; length < bytes.length; length++) expect(all).toEqual(expect.arrayContaining(read(length)));
});
