import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const ROOT = join(import.meta.dirname, "../..");

const proseOf = (file) => readFileSync(join(ROOT, file), "utf8").replace(/^```.*?^```/gms, "");

const anchorsOf = (file) =>
  [...proseOf(file).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function leadsSomewhere({ page, link }) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test("each relative link of the manual leads to a file, and to a heading if it names one", () => {
  const pages = execFileSync("git", ["ls-files", "*README.md", "docs/*.md"], { cwd: ROOT, encoding: "utf8" });
  const links = pages
    .trim()
    .split("\n")
    .flatMap((page) => [...proseOf(page).matchAll(/\]\((?!\w+:)([^)\s]+)\)/g)].map(([, link]) => ({ page, link })));

  expect(links).not.toEqual([]);
  expect(links.filter((link) => !leadsSomewhere(link))).toEqual([]);
});
