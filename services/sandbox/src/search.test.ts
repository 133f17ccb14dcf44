import { startTestBus } from "@cuebus/actors/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newTask, startService } from "./testing/index.ts";

const onlyIgnored = (count) => `[no matches but in ${count} of the ignored files: set include_ignored`;
const NAMES = `a.ts src/b.ts src/[id]/c.tsx src/gen.ts src/keep.log .hidden/d.md run.log dist/e.ts dist/f.log
  node_modules/p/g.ts .git/h.ts`.split(/\s+/);
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join("");

let nats, service, project;
beforeAll(async () => {
  nats = await startTestBus();
  service = await startService(nats.bus);
  const files = {
    ...Object.fromEntries([...NAMES, "-$1 x/i.md"].map((name) => [name, `one\r\n--in ${name}\n`])),
    ".gitignore": "dist/\n*.log\n",
    ".ignore": "a.ts\n",
    "src/.gitignore": "/gen.ts\n!keep.log\n",
    "text/apart": "cafe\u0301\n",
    "text/latin": Buffer.from("café noir\n", "latin1"),
    "text/marked": Buffer.from("\uFEFFcafé noir\r\n", "utf16le"),
    "text/late": Buffer.from(`${"x\n".repeat(600_000)}café noir\n`, "latin1"),
    "text/wide": Buffer.from(Uint32Array.from([..."\uFEFFx\rcafé noir\r"], (each) => each.codePointAt(0)).buffer),
    "text/#draft#": "",
    "text/count": lines(12, (n) => `n${n}`),
    "text/long": `${"x".repeat(5_000)}needle(${"x".repeat(5_000)}\n`,
  };
  project = await newTask(nats.bus, { files });
  await project.storeFiles("k", [{ name: "kept.log", text: "remembered\n" }]);
  await project.shell("echo noted > ../notes/n.md; echo '*' > ../notes/.gitignore; mkfifo pipe; ln -s a.ts link");
  await project.shell("mkdir -p ~/odd/shut; cd ~/odd; printf 'a\\0b\\0' > unmarked; echo ab > plain; chmod 0 shut");
});
afterAll(async () => {
  await service.stop();
  await nats.stop();
});

test.each([
  [{ pattern: "*.{ts,log}" }, "a.ts\nsrc/b.ts\nsrc/keep.log\n"],
  [{ pattern: "*.ts", include_ignored: true }, "a.ts\ndist/e.ts\nsrc/b.ts\nsrc/gen.ts\nnode_modules/p/g.ts\n"],
  [{ pattern: "**/gen.ts" }, `${onlyIgnored(1)}]`],
  [{ pattern: "**/gen.ts", include_ignored: true }, "src/gen.ts\n"],
  [{ pattern: "dist/*" }, "dist/e.ts\ndist/f.log\n"],
  [{ pattern: "node_modules/**/*.ts" }, "node_modules/p/g.ts\n"],
  [{ pattern: "./src/*.ts" }, "src/b.ts\n"],
  [{ pattern: "src/*.ts", path: "src" }, "src/b.ts\n"],
  [{ pattern: "src/[id]/*" }, expect.stringMatching(/^\[no name matches as given.*]\nsrc\/\[id]\/c.tsx\n$/)],
  [{ pattern: "#*#" }, "text/#draft#\n"],
  [{ pattern: "**/*.md", path: "." }, "-$1 x/i.md\n.hidden/d.md\n"],
  [{ pattern: "*", path: "-$1 x" }, "-$1 x/i.md\n"],
  [{ pattern: "/task/notes/*.md" }, "/task/notes/n.md\n"],
  [{ pattern: "p/*.ts" }, "[there is no p, so this is node_modules/p]\nnode_modules/p/g.ts\n"],
  [{ pattern: "link" }, "link\n"],
  [{ pattern: "*.rs" }, "[no matches]"],
])("glob %j", async (args, text) => {
  expect(await project.call("glob", args)).toMatchObject({ text, isError: false });
});

test.each([
  [{ pattern: "--in .*ts$" }, "a.ts:2:--in a.ts\nsrc/b.ts:2:--in src/b.ts\n"],
  [{ pattern: "one$", glob: "*.{log,tsx}" }, "src/[id]/c.tsx:1:one\nsrc/keep.log:1:one\n"],
  [{ pattern: "one$", glob: "*.log, *.rs" }, expect.stringMatching(/this is \{\*.log,\*.rs}]\nsrc\/keep.log:1:one\n$/)],
  [{ pattern: "ONE", path: "src", glob: "!*.ts*", ignore_case: true }, "src/keep.log:1:one\n"],
  [{ pattern: "one", path: "dist" }, "dist/e.ts:1:one\ndist/f.log:1:one\n"],
  [{ pattern: "one", path: "run.log" }, "1:one\n"],
  [{ pattern: "in (dist/e|node_)" }, expect.stringContaining(onlyIgnored(2))],
  [{ pattern: "in dist/e", include_ignored: true }, expect.stringMatching(/^dist\/e.ts:2:--in dist\/e.ts$/m)],
  [{ pattern: "remember", path: "../context" }, "../context/kept.log:1:remembered\n"],
  [{ pattern: "noted", path: "../notes" }, "../notes/n.md:1:noted\n"],
  [{ pattern: "n(2|9)", path: "text/count", context: 1 }, "1-n1\n2:n2\n3-n3\n--\n8-n8\n9:n9\n10-n10\n"],
  [{ pattern: "(?<=n1)2" }, "text/count:12:n12\n"],
  [{ pattern: "one\\n--in a" }, "a.ts:1:one\na.ts:2:--in a.ts\n"],
  [
    { pattern: "café" },
    "[not UTF-8, so letters beyond ASCII match only as bytes, as in ‹E9›: text/late and 1 more]\n" +
      "text/apart:1:cafe\u0301\ntext/marked:1:café noir\ntext/wide:2:café noir\n",
  ],
  [{ pattern: "caf. noir", glob: "la*" }, "text/late:600001:caf‹E9› noir\ntext/latin:1:caf‹E9› noir\n"],
  [{ pattern: "caf‹E9›", path: "text/latin" }, "1:caf‹E9› noir\n"],
  [{ pattern: "needle(" }, expect.stringMatching(/^\[.*plain text]\ntext\/long:1:x{166}needle\(x+ \[long line.*]\n$/)],
  [
    { pattern: "ab", path: "~/odd" },
    expect.stringMatching(/^\[not every folder.*shut.*]\n\[not searched, as binary.*unmarked]\n.*plain:1:ab\n$/),
  ],
  [{ pattern: "one", glob: "*.rs" }, "[no matches; no file has such a name]"],
])("grep %j", async (args, text) => {
  expect(await project.call("grep", args)).toMatchObject({ text, isError: false });
});

test.each([
  ["grep", { pattern: "(absent" }, "unclosed group"],
  ["grep", { pattern: "a", path: "pipe" }, "pipe: No such file or folder"],
  ["grep", { pattern: "a", path: "c.tsx" }, "Did you mean src/[id]/c.tsx"],
  ["glob", { pattern: "*.py", path: "a.ts" }, "a.ts is a file"],
  ["glob", { pattern: "{a" }, "error parsing glob"],
])("%s %j fails", async (name, args, message) => {
  expect(await project.call(name, args)).toMatchObject({ text: expect.stringContaining(message), isError: true });
});

test("a tracked file is never ignored, and git starts no program of the repository's", async () => {
  const task = await newTask(nats.bus);
  expect((await task.call("grep", { pattern: "a" })).text).toBe("[no matches]");
  await task.shell(`git init -q repo; cd repo; mkdir out; echo out > .gitignore; echo own > .git/info/exclude
    touch out/added out/built own; git add -f out/added; git config core.fsmonitor 'touch ran'`);
  expect((await task.call("glob", { pattern: "*" })).text).toBe("repo/.gitignore\nrepo/out/added\n");
  expect((await task.call("glob", { pattern: "ran" })).text).toBe("[no matches]");
});

test("too much becomes some matches of every file, and a count of the rest", async () => {
  const many = Object.fromEntries(Array.from({ length: 900 }, (_, n) => [`deep/${n % 3}/a-file-${n}`, "other\n"]));
  const files = { CHANGES: lines(50_000, (n) => `total ${n}`), "z.py": "def total():\n", ...many };
  const task = await newTask(nats.bus, { files });
  const results = [
    await task.call("grep", { pattern: "total", context: 2 }),
    await task.call("grep", { pattern: "other" }),
    await task.call("glob", { pattern: "**/*" }),
  ];
  expect(results.map(({ text }) => text)).toEqual([
    expect.stringMatching(
      /^CHANGES:1:total 1\n.*\[49\d+ more in this file]\n--\nz.py:1:def total\(\):\n\[\d+ of 50001 /s,
    ),
    expect.stringMatching(/\n\[\d+ of 900 matches. Files not shown: deep\/1\/ \(300\), deep\/2\/ \(300\), deep\/0\//),
    expect.stringMatching(/^CHANGES\n.*\nz.py\n\[\d+ of 902 files. The rest are in deep\/2\/ \(300\), deep\/1\//s),
  ]);
  expect(results.filter(({ offloaded }) => offloaded)).toEqual([]);
  // A little more than a sample has comes whole.
  expect((await task.call("grep", { pattern: "total 1[0-4]..$" })).text.split("\n")).toHaveLength(501);
});
