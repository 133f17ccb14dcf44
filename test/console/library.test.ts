import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { FileKind, KeyScope, TenantServiceService } from "@cuebus/protocol/api";
import { startRegistry } from "@cuebus/registry-service";
import { startAgentSite } from "@cuebus/registry-service/testing/a2a";
import { expect, onTestFinished, test } from "vitest";
import { REMADE_FOLDERS } from "../../libs/checkout/src/rules.ts";
import { shell } from "../support/index.ts";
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

const refresh = () => ui.page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
const dialog = (name: string) => ui.page.getByRole("dialog", { name });

test("an agent is added from a file, edited with no other byte changed, and never replaced unasked", async () => {
  const { client } = ui.stack;
  const name = `refunds-${"x".repeat(56)}`;
  const file = `\uFEFF---\r\nname: ${name}\r\ndescription: Settles ${"long".repeat(40)}.\r\nskills: [absent]\r\n---\r\n\r\n# Rules\n\r\nBe kind.\u200b  \r\n`;
  const stored = async (): Promise<string> => (await client.getAgent(name)).markdown;
  const box = ui.page.getByLabel("Markdown");
  await client.addAgent(`---\nname: ${name}\ndescription: Another.\n---\n`);
  await open("/agents");
  await press("Add an agent");
  await ui.page.getByLabel("Load a file").setInputFiles({ name: "r.md", mimeType: "", buffer: Buffer.from(file) });
  await expect.poll(() => box.inputValue()).toContain("Be kind.");
  await press("Add");
  await press("Keep it");
  await sees("Nothing was saved");
  expect(await stored()).toContain("Another.");
  await ui.audit("agent-editor");
  await press("Add");
  await press("Replace it");
  await sees("r.md:4: the library has no skill absent yet.");
  await ui.region("Instructions").getByRole("heading", { name: "Rules" }).waitFor();
  expect(await stored()).toBe(file);
  await ui.audit("agent-long");

  await press("Edit");
  await box.fill((await box.inputValue()).replace("Rules", "Our rules"));
  await client.addAgent(file.replace("kind", "firm"));
  await ui.page.reload();
  await press("Edit");
  await press("Save");
  await sees("+ Be firm.", dialog(`Replace ${name}?`));
  await press("Replace it");
  await sees("as version 4.");
  expect(await stored()).toBe(file.replace("Rules", "Our rules"));

  await press("Start a task");
  await ui.page.getByRole("textbox", { name: "Task" }).fill(job({ steps: [] }).prompt);
  expect((await (await submitted()).get()).config.agent).toBe(name);
  await ui.page.goBack();
  await press("Remove");
  await press("Remove it");
  await sees(`Removed ${name}.`);
  await expect(stored()).rejects.toThrow("There is no agent");
});

test("a remote agent is added with its secret, and a key that is no operator's only reads", async () => {
  const site = await startAgentSite({
    card: {
      securitySchemes: { key: { apiKeySecurityScheme: { location: "header", name: "X-Key" } } },
      securityRequirements: [{ schemes: { key: {} } }],
    },
  });
  onTestFinished(site.stop);
  await ui.stack.start("registry", (common) =>
    startRegistry({ ...common, secretKey: "a key that only the tests use" }),
  );
  await ui.stack.client.addAgent("---\nname: counter\ndescription: Counts.\nserved_by: program\n---\n");
  await ui.stack.client.submit("Count.", { agent: "counter" });
  await open("/agents");
  await press("Add a remote agent");
  await ui.page.getByLabel("Name").fill("researcher");
  await ui.page.getByLabel("URL").fill(site.url);
  await ui.page.getByLabel("Secret").fill("rk-7f3a9c1e5b2d8f60a4c7");
  await ui.audit("agent-remote");
  await press("Add");
  await sees("header credential");
  await ui.follow("All agents");
  await sees("1 waiting, and no copy is at work");
  await ui.audit("agents");

  const { secret } = await ui.stack.client
    .service(TenantServiceService)
    .createKey({ scope: KeyScope.KEY_SCOPE_READ_ONLY });
  await ui.page.goto("about:blank");
  await open("/agents/researcher", secret);
  await sees("Only an operator's key is shown");
  expect(await ui.page.getByRole("main").getByRole("button").count()).toBe(0);
});

test("a skill's script runs after it was added from a folder, and replacing or removing it asks first", async () => {
  const name = `notes-${"x".repeat(58)}`;
  const root = folderWith({
    "notes/SKILL.md": `---\nname: ${name}\ndescription: Writes notes.\n---\n`,
    "notes/scripts/say": "#!/bin/sh\necho said $((6 * 7))\n",
    "notes/.env": "TOKEN=1",
  });
  async function add(): Promise<void> {
    await press("Add a skill");
    await ui.page.getByLabel("Add a folder").setInputFiles(join(root, "notes"));
    await press("Add");
  }
  await open("/skills");
  await sees("No skills yet");
  await ui.audit("skills-empty");
  await add();
  await sees(`Added ${name}.`);
  await sees("is not that of its folder");
  await sees("Not sent: notes/.env (secret).", ui.page.getByRole("status"));
  const running = job({ steps: [shell(`../context/skills/${name}/scripts/say`)] });
  await (await ui.stack.client.submit(running.prompt)).wait();
  expect(running.results[0]).toContain("said 42");

  await ui.stack.client.addAgent(`---\nname: writer\ndescription: Writes.\nskills: [${name}]\n---\n`);
  await refresh();
  await sees("Listed by writer");
  await ui.audit("skills-long");
  writeFileSync(join(root, "notes/more.md"), "More.");
  await add();
  await press("Replace it");
  await sees("3 files");
  await press("Remove");
  await sees("It is listed by writer.");
  await press("Remove it");
  await sees("No skills yet");
});
