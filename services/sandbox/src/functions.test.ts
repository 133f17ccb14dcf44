import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startTestBus } from "@cuebus/actors/testing";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { removeFolder } from "./runtime-folder.ts";
import { newTask, openFolder, startService } from "./testing/rig.ts";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==",
  "base64",
);

let nats, service, task;
beforeAll(async () => {
  nats = await startTestBus();
  service = await startService(nats.bus);
  task = await newTask(nats.bus, { files: { "a.png": PNG, lines: "1\n2\n3\n4", empty: "", data: "a\0b" } });
});
afterAll(async () => {
  await service.stop();
  await nats.stop();
});

describe("file_read", () => {
  test.each([
    [{ path: "lines" }, "1\n2\n3\n4"],
    [{ path: "/task/workspace/lines", offset: 0, limit: 4 }, "1\n2\n3\n4"],
    [{ path: "lines", offset: 2, limit: 2 }, "2\n3\n[lines 2-3 of 4; next: offset=4]"],
    [{ path: "lines", offset: 4 }, "4"],
    [{ path: "lines", offset: 9 }, "[nothing there: the file has 4 lines]"],
    [{ path: "lines", column: 5 }, "lines: that line ends before column 5"],
    [{ path: "empty" }, "[empty file]"],
    [{ path: "data" }, "[binary file or UTF-16 with no mark, 3 bytes; inspect it with a command]"],
    [{ path: "a.png" }, "[png image, 67 bytes; this model cannot see images]"],
    [{ path: "missing" }, "missing: No such file or directory"],
    [
      { path: "/workspace/b" },
      "/workspace/b: No such file or directory. For a file of the workspace, use a relative path.",
    ],
    [{ path: ".", limit: 2 }, "[a folder]\na.png\ndata\n[lines 1-2 of 4; next: offset=3]"],
    [{ path: "~" }, "[empty folder]"],
    [{ path: "/dev/zero" }, "/dev/zero: Not a regular file"],
  ])("%j", async (args, text) => {
    expect((await task.call("file_read", args)).text).toBe(text);
  });

  test.each([
    ["one line of 100 kB", `x${"😀".repeat(25_000)}`],
    ["long lines among short ones", `a\n${"é".repeat(40_000)}\nb\n${"c".repeat(32_000)}\n${"d".repeat(31_999)}\n`],
    ["many lines", "some words\r\n".repeat(9_000)],
  ])("pages through %s to the end", async (_, content) => {
    await task.shell("rm -f long");
    await task.call("file_write", { path: "long", content });
    const pages = [];
    for (let next = {}; next; ) {
      const { text, offloaded } = await task.call("file_read", { path: "long", ...next });
      const footer = /(?:\n\[line |\[lines )[^\n]*offset=(\d+)(?: column=(\d+))?]$/.exec(text);
      expect(offloaded).toBeUndefined();
      pages.push(text.slice(0, footer?.index));
      next = footer && { offset: Number(footer[1]), column: Number(footer[2] ?? 0) };
    }
    expect(pages.length).toBeGreaterThan(2);
    expect(pages.join("")).toBe(content);
  });

  test("returns an image of bounded size to a model that takes them", async () => {
    const read = (path) => task.call("file_read", { path }, { takesImages: true });
    expect((await read("a.png")).images).toEqual([{ mediaType: "image/png", base64: PNG.toString("base64") }]);
    await task.shell("cp a.png large.png; truncate -s 5M large.png; head -c 50 a.png > cut.png");
    expect(await read("cut.png")).toMatchObject({ isError: true, text: expect.stringContaining("cut off") });
    expect(await read("large.png")).toMatchObject({ isError: true, text: expect.stringContaining("scale it") });
  });
});

describe("file_write", () => {
  test("makes folders, keeps a mode, and is stored before it is answered", async () => {
    await task.call("file_write", { path: "../notes/a/b/c", content: "a long first text" });
    await task.shell("chmod 750 ../notes/a/b/c");
    expect((await task.call("file_write", { path: "../notes/a/b/c", content: "é" })).text).toBe("Wrote 2 bytes.");
    expect(String(await task.stored("../notes/a/b/c"))).toBe("é");
    expect((await task.tree()).get("../notes/a/b/c").mode).toBe(0o750);
  });

  test("says why it cannot", async () => {
    const write = async (path) => (await task.call("file_write", { path, content: "" })).text;
    expect(await write("../context/x")).toBe("../context/x: Read-only file system");
    expect(await write("lines/x")).toBe("lines/x: Not a directory");
  });
});

describe("file_edit", () => {
  async function edit(before, args) {
    await task.shell(`printf %s '${Buffer.from(before).toString("base64")}' | base64 -d > edited; chmod 751 edited`);
    const result = await task.call("file_edit", { path: "edited", ...args });
    expect((await task.tree()).get("edited").mode).toBe(0o751);
    return { ...result, after: await task.stored("edited") };
  }

  test("replaces all on request", async () => {
    const expected = { text: "Replaced 2 matches.", after: Buffer.from("x b x") };
    expect(await edit("a b a", { old: "a", new: "x", all: true })).toMatchObject(expected);
  });

  test("loses none of several edits at once", async () => {
    await task.call("file_write", { path: "shared", content: "abcdef" });
    await Promise.all(
      [..."abcdef"].map((old) => task.call("file_edit", { path: "shared", old, new: old.toUpperCase() })),
    );
    expect(String(await task.stored("shared"))).toBe("ABCDEF");
  });
});

test("every function takes the home as the shell does", async () => {
  await task.call("file_write", { path: "~/h/a.txt", content: "one\n" });
  await task.call("file_edit", { path: "$HOME/h/a.txt", old: "one", new: "two" });
  expect(await task.text("cat ~/h/a.txt")).toBe("two\n");
  expect((await task.call("file_read", { path: "~agent/h/a.txt" })).text).toBe("two\n");
  expect((await task.call("grep", { pattern: "two", path: "~" })).text).toBe("../home/h/a.txt:1:two\n");
  expect((await task.call("glob", { pattern: "~/h/*", path: "../notes" })).text).toBe("../home/h/a.txt\n");
  for (const path of ["~x", "~$a.docx", "./~/b"]) {
    await task.call("file_write", { path, content: path });
    expect(await task.text(`cat '${path}'`)).toBe(path);
  }
});

test("no function or snapshot follows a link out of the sandbox, or waits on a FIFO", async () => {
  const outside = openFolder();
  onTestFinished(() => removeFolder(outside));
  const secret = join(outside, "secret");
  writeFileSync(secret, "classified", { mode: 0o666 });
  const link = (linkTarget) => ({ kind: "link", linkTarget });
  const linked = await newTask(nats.bus, { files: { file: link(secret), folder: link(outside) } });
  await linked.shell(`ln -s ${"../".repeat(12)}${secret} relative; mkfifo pipe`);
  const calls = {
    file_read: {},
    file_write: { content: "x" },
    file_edit: { old: "class", new: "x" },
    grep: { pattern: "class" },
  };
  for (const path of ["file", "folder/secret", "relative", "pipe"]) {
    for (const [name, args] of Object.entries(calls)) {
      const result = await linked.call(name, { path, ...args });
      expect(result).toMatchObject({ isError: true, text: expect.not.stringContaining("classified") });
    }
  }
  expect((await linked.call("grep", { pattern: "class" })).text).toBe("[no matches]");
  expect([...(await linked.tree()).list()].map(({ node }) => node.kind)).toEqual(["link", "link", "link"]);
  expect(readFileSync(secret, "utf8")).toBe("classified");
});
