import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { start } from "../cli/helpers.ts";
import { call, gate, newFolder, shell, textOf } from "../support/index.ts";
import { launchBrowser } from "./browser.ts";
import { startService } from "./service.ts";

let service;
let browser;
let page;
/** Uncaught errors, what the content security policy refused, and requests to any other origin. */
let faults;
let origin;

beforeAll(async () => {
  [service, browser] = await Promise.all([startService(), launchBrowser()]);
});

afterAll(() => Promise.all([browser?.close(), service?.stop()]));

beforeEach(async () => {
  faults = [];
  origin = service.http;
  page = await browser.newPage({ viewport: { width: 1280, height: 1100 }, reducedMotion: "reduce" });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => new URL(request.url()).origin !== origin && faults.push(request.url()));
});

afterEach(async () => {
  await page.close();
  expect(faults).toEqual([]);
});

const job = (script) => service.stack.provider.job(script);
const press = (name) => page.getByRole("button", { name, exact: true }).click();
const follow = (name) => page.getByRole("link", { name, exact: true }).click();
const sees = (text, within = page) => within.getByText(text).first().waitFor();
const region = (name) => page.getByRole("region", { name, exact: true });
const hasState = (state) => sees(state, page.getByRole("status"));

test("submits a task, follows it across a gateway restart, approves, opens a prompt and downloads a file", async () => {
  const held = gate();
  const counting = job({
    steps: [
      shell("wc -l < 'año 1.csv'; cat data/deep/note.txt"),
      async () => held.pass().then(() => call("file_read", { path: "año 1.csv" })),
      shell("printf 'rows: 2\\n\\377' > count.bin; echo counted"),
    ],
    answer: "There are two rows.",
  });
  const folder = join(newFolder(), "data");
  mkdirSync(join(folder, "deep"), { recursive: true });
  writeFileSync(join(folder, "deep/note.txt"), "from a folder");
  mkdirSync(join(folder, ".git"));
  const staying = { ".env": "A=1", ".git/config": "token", "deep/a.log": "log", "deep/.gitignore": "*.log\n" };
  for (const [path, text] of Object.entries(staying)) writeFileSync(join(folder, path), text);

  await service.client.addAgent("---\nname: counter\ndescription: Counts rows.\n---\nCount with care.");

  await page.goto(service.http);
  await page.getByLabel("API key").fill("not-the-key");
  await press("Sign in");
  await sees("The API key is not valid.");
  await page.getByLabel("API key").fill(service.stack.apiKey);
  await press("Sign in");
  await press("New task");
  await page.getByRole("textbox", { name: "Task" }).fill(counting.prompt);
  await page
    .getByLabel("Add files")
    .setInputFiles({ name: "año 1.csv", mimeType: "text/csv", buffer: Buffer.from("a,b\nc,d\n") });
  await page.getByLabel("Add a folder").setInputFiles(folder);
  await sees("2 files, 19 B");
  await sees("Not sent: data/.env (secret); data/.git/, data/deep/a.log (ignored).");
  await page.getByRole("combobox", { name: "Agent" }).selectOption("counter: Counts rows.");
  await page.getByLabel("Ask for approval").selectOption("Before every command");
  await press("Submit");
  await sees("wc -l < 'año 1.csv'", region("Open requests"));
  expect(counting.lastPrompt).toContain("Count with care.");
  await service.client.removeAgent("counter");
  await press("Approve");
  await follow("Activity");
  await sees("from a folder", region("Activity"));

  // The second step happens while there is no gateway.
  await held.reached;
  await service.killGateway();
  await hasState("Reconnecting…");
  held.open();
  await expect.poll(() => counting.results[1]).toContain("c,d");
  await service.startGateway();
  await sees("echo counted", region("Open requests"));
  await press("Approve");
  await hasState("Completed");
  await expect
    .poll(() => region("Activity").locator("article").allInnerTexts())
    .toEqual(
      [
        counting.prompt,
        "from a folder",
        "Asked for approval",
        "Approved",
        "c,d",
        "echo counted",
        "Asked for approval",
        "Approved",
        "There are two rows.",
      ].map((text) => expect.stringContaining(text)),
    );

  await sees("Step 4", region("Prompt size by step"));
  await page.getByRole("slider").click({ position: { x: 44 + 48 * 2.5, y: 100 } });
  const prompt = page.getByRole("dialog", { name: "Prompt of step 3" });
  await sees("Matches what was sent", prompt);
  await sees("It only extends the prompt before, by 2 messages.", prompt);
  await prompt.getByRole("button", { name: /unchanged messages/ }).click();
  const sent = counting.exchanges.find(({ step }) => step === 2).request.messages;
  expect(await prompt.locator(":is(.shared, .new) > .long-text pre").allTextContents()).toEqual(
    sent.map((message) =>
      [textOf(message), ...(message.tool_calls ?? []).map(({ function: f }) => `${f.name}(${f.arguments})`)]
        .join("")
        .trimEnd(),
    ),
  );
  await page.keyboard.press("Escape");

  await follow("Read the answer");
  await follow("count.bin");
  await region("Conversation").waitFor({ state: "detached" });
  const [download] = await Promise.all([page.waitForEvent("download"), press("Download")]);
  expect(download.suggestedFilename()).toBe("count.bin");
  expect(readFileSync(await download.path())).toEqual(Buffer.from("rows: 2\n\xff", "latin1"));
});

test("the demo is followed and approved in the console, and ends when it is interrupted", async () => {
  const demo = start(["demo", "--keep", "--pace", "1ms"], {});
  await expect.poll(() => demo.stderr, { timeout: 60_000 }).toMatch(/Console: \S+\n/);
  const [, link] = /Console: (\S+)/.exec(demo.stderr);
  origin = new URL(link).origin;
  await page.goto(link);
  await sees("Plan · 4 of 5");
  await press("Approve");
  await sees("The status page has the report.", page.locator(".answer"));
  await page.getByRole("row", { name: /^\/api\/checkout \d+ 21 30000 ms$/ }).waitFor();
  await page.getByRole("navigation", { name: "Agents" }).getByText("hour by hour").click();
  await page.getByRole("slider").locator(".mark.compaction").first().waitFor();
  await follow("Files");
  await follow(/report.md added/);
  await sees("21 requests to /api/checkout timed out after 30 s.", region("Content"));
  await expect.poll(() => demo.stderr).toContain("The console shows each step's prompt");
  await demo.kill("SIGINT");
  expect(await demo.exited).toBe(0);
});
