import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { isGitsOwn, patternsBelow, patternsOf, withIgnoreFile } from "./index.ts";

const PATHS = ["a/b/x.o", "a/b/c/x.o", "a/b/c/y", "a/b/y", "a/b/a/y", "a/b/b/c"];

test("the rules of .gitignore files on the way come to what git says, also when they are moved down to a subfolder", () => {
  const root = mkdtempSync(join(tmpdir(), "cuebus-rules-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8", env: { PATH: process.env.PATH } });
  git("init", "-q");
  for (const path of PATHS) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), "");
  }
  const names = fc.array(fc.constantFrom("a", "b", "c", "y", "*.o", "*", "**"), { minLength: 1, maxLength: 3 });
  const pattern = fc.tuple(fc.constantFrom("", "", "/", "!"), names, fc.constantFrom("", "", "/"));
  const file = fc
    .array(pattern, { maxLength: 3 })
    .map((all) => all.map(([start, inner, end]) => `${start}${inner.join("/")}${end}\n`).join(""));
  const holds = fc.property(file, file, (top, inner) => {
    writeFileSync(join(root, ".gitignore"), top);
    writeFileSync(join(root, "a/.gitignore"), inner);
    const seen = git("ls-files", "--others", "--exclude-standard").split("\n");
    const ignored = PATHS.filter((path) => !seen.includes(path));
    const rules = withIgnoreFile(withIgnoreFile(patternsOf([]), "", top), "a", inner);
    expect(PATHS.filter((path) => rules.ignores(path))).toEqual(ignored);
    if (rules.ignores("a/b/")) return;
    const below = patternsOf([...patternsBelow(top, "a/b"), ...patternsBelow(inner, "b")]);
    expect(PATHS.filter((path) => below.ignores(path.slice("a/b/".length)))).toEqual(ignored);
  });
  fc.assert(holds, { seed: 1, numRuns: 200 });
});

test.each([".git", "a/.GIT/hooks", ".git./x", "GIT~1/x", ".g\u200cit/x", "a\\.git\\x"])("%j is git's own", (path) => {
  expect([isGitsOwn(path), isGitsOwn(".gitignore"), isGitsOwn("a.git/x")]).toEqual([true, false, false]);
});
