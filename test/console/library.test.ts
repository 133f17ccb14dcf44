import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { FileKind } from "@cuebus/protocol/api";
import { expect, onTestFinished, test } from "vitest";
import { REMADE_FOLDERS } from "../../libs/checkout/src/rules.ts";
import { visitConsole } from "./visit.ts";

const ui = visitConsole();
const { job, open, press, sees } = ui;

const KEY = `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}\n`;

function folderWith(files: Record<string, string | Buffer>, script = ""): string {
  const root = mkdtempSync(join(tmpdir(), "cuebus-library-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  execFileSync("sh", ["-ec", script], { cwd: root, env: { PATH: process.env.PATH } });
  return root;
}

/** As the desktop does it. */
async function drop(...files: string[]): Promise<void> {
  const { x, y } = await ui.page.getByRole("group", { name: "Files" }).boundingBox();
  const session = await ui.page.context().newCDPSession(ui.page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: x + 5, y: y + 5, data });
}

async function newTask(): Promise<void> {
  await open("/tasks");
  await press("New task");
  await ui.page.getByRole("textbox", { name: "Task" }).fill(job({ steps: [] }).prompt);
}

async function submitted() {
  await press("Submit");
  await ui.page.waitForURL(/#\/tasks\/\w/);
  return ui.stack.client.task(/tasks\/([\w-]+)/.exec(ui.page.url())[1]);
}

/** Each path but those of a history, with a star after an executable. */
async function entriesOf(task): Promise<string[]> {
  const all = (await Array.fromAsync(task.files())).filter(({ path }) => !/(^|\/)\.git(\/|$)/.test(path));
  return all.map(({ path, kind, mode }) => path + (kind === FileKind.FILE_KIND_FOLDER ? "/" : mode & 0o100 ? "*" : ""));
}

test("of a checkout that is dropped or chosen, what the command line sends arrives, and the rest is named", async () => {
  const names = ["a%22b.txt", 'q"uote', "new\nline", "back\\slash", "100%", " año "];
  const tracked = {
    ".gitignore": "\uFEFF*.log\r\nbuild/\r\n",
    "sub/.gitignore": "!kept.log\n/here\n",
    "build/forced.js": "",
    tool: "made executable",
    "sourced.py": "#!/usr/bin/python\n",
  };
  const files = [
    ...names,
    ".env",
    "a.log",
    "mine.txt",
    "build/a.js",
    "node_modules/a/a.js",
    "inner/a.log",
    "inner/mine.txt",
  ];
  const root = folderWith(
    {
      ...Object.fromEntries([...files, "sub/kept.log", "sub/here", "sub/deep/here"].map((path) => [path, path])),
      ...tracked,
      "notes.txt": KEY,
      run: "#!/bin/sh\n",
    },
    `mkdir -p .app/empty/too; mv * .env .gitignore .app; mv .app app; cd app; chmod +x tool run; ln -s tool link
    git init -q; git init -q inner; echo mine.txt > .git/info/exclude
    git add -f link ${Object.keys(tracked).join(" ")}; git update-index --index-version 4`,
  );
  const folder = join(root, "app");
  const byClient = await ui.stack.client.submit(job({ steps: [] }).prompt, {
    files: [folder],
    skipFolders: REMADE_FOLDERS,
  });
  const expected = (await entriesOf(byClient)).filter((path) => !path.startsWith("app/link"));
  expect(expected).toEqual(
    expect.arrayContaining([...names, "tool*", "run*", "empty/too/"].map((name) => `app/${name}`)),
  );

  await newTask();
  await drop(folder);
  await sees(
    "Not sent: app/.env, app/notes.txt (secret); app/.git/, app/a.log, app/build/a.js, app/inner/.git/, app/mine.txt and 2 more (ignored); app/link (link).",
  );
  expect(await entriesOf(await submitted())).toEqual(expected);

  await newTask();
  await ui.page.getByLabel("Add a folder").setInputFiles(folder);
  await sees("Empty folders come along only if you drop the folder.");
  expect(await entriesOf(await submitted())).toEqual(expected.filter((path) => !path.includes("empty")));
});

test("namesakes all arrive, and a file that has changed since it was added is named", async () => {
  const long = `${"long-".repeat(30)}.txt`;
  const root = folderWith({ "1/a.txt": "one", "2/a.txt": "two", "1/data/x": "1", "2/data/y": "2", [long]: "old" });
  await newTask();
  await drop(...["1/a.txt", "2/a.txt", "1/data", "2/data", long].map((path) => join(root, path)));
  await ui.page
    .getByLabel("Add files")
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from(KEY) });
  await sees("Renamed, since another has the name data.");
  await ui.audit("files-long");
  writeFileSync(join(root, long), "longer now");
  await press("Submit");
  await sees(`${long} cannot be read, or has changed since it was added.`);
  await press(`Remove ${long}`);
  const task = await submitted();
  await task.download(join(root, "out"));
  const paths = ["a.txt", "a (2).txt", "a (3).txt", "data/x", "data (2)/y"];
  expect(paths.map((path) => readFileSync(join(root, "out", path), "utf8"))).toEqual(["one", "two", KEY, "1", "2"]);
});
