import * as api from "@cuebus/protocol/api";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { call, shell } from "../support/index.ts";
import { visitConsole } from "./visit.ts";

const ui = visitConsole({ sandbox: { environments: { plain: {}, reports: { description: "For reports" } } } });
const { job, open, press, follow, sees, region } = ui;
const field = (name: string, page = ui.page) => page.getByLabel(name, { exact: true });
const text = (page = ui.page) => page.getByRole("textbox", { name: "Task", exact: true });
const choice = (name: string) => ui.page.getByRole("combobox", { name });
const dialog = () => ui.page.getByRole("dialog");
const pressEscape = () => ui.page.keyboard.press("Escape");
const newTask = (page = ui.page) => page.getByRole("button", { name: "New task" }).first().click();
const shownTask = () => ui.stack.client.task(/tasks\/([^?]+)/.exec(ui.page.url())[1]).get();
const newKey = (key = {}) => ui.stack.client.service(api.TenantServiceService).createKey(key);
const stored = (page: Page) => page.evaluate(() => JSON.stringify({ ...sessionStorage, ...localStorage }));

/** The requests reach the gateway, and their replies wait for `release`. */
async function holdReplies(url: string | RegExp) {
  const [arrived, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const keys: string[] = [];
  await ui.page.route(url, async (route) => {
    keys.push(route.request().headers().authorization);
    const response = await route.fetch();
    arrived.resolve();
    await released.promise;
    await route.fulfill({ response }).catch(() => {});
  });
  return { keys, arrived: arrived.promise, release: released.resolve };
}

test("New task keeps all that was entered, says what is wrong with it, and runs as it was entered", async () => {
  const started = job({ steps: [shell("ls"), call("ask_user", { question: "Why?" })] });
  const file = { name: `${"a-long-name-".repeat(6)}.txt`, mimeType: "text/plain", buffer: Buffer.from("1") };
  await open("/tasks");
  await newTask();
  await text().fill(started.prompt);
  await field("Add files").setInputFiles(file);
  await choice("Agent").selectOption("executor");
  await choice("Environment").selectOption("reports");
  await choice("Ask for approval").selectOption("APPROVAL_POLICY_ALWAYS");
  await ui.page.getByText("Limits, model and more").click();
  await field("Max cost, $").fill("0.5");
  await field("Max steps").fill("99999999999");
  await pressEscape();

  await newTask();
  await sees(file.name);
  await press("Submit");
  await sees("Max steps must be at most 2,147,483,647.", dialog());
  expect(await ui.page.locator("details[open] :focus").getAttribute("name")).toBe("maxSteps");
  await ui.audit("new-task-refused");
  await field("No limit on steps").check();

  await pressEscape();
  await follow("APIs");
  await ui.page.getByRole("button", { name: "Register an API" }).first().click();
  await ui.page.getByLabel(/^Secret/).fill("not-to-be-stored");
  expect(await stored(ui.page)).not.toContain("not-to-be-stored");

  const options = await holdReplies(/ListAgents|ListEnvironments/);
  await ui.page.reload();
  await ui.page.getByRole("button", { name: "Register an API" }).first().click();
  await sees("Your secrets did not last the reload");
  await ui.page.goBack();
  await newTask();
  await sees("Your files did not last the reload");
  await field("Add files").setInputFiles(file);
  await sees(file.name);
  // The choices hold while their options have not come.
  expect(await choice("Agent").inputValue()).toBe("executor");
  expect(await choice("Environment").inputValue()).toBe("reports");
  options.release();
  await ui.page.getByRole("option", { name: "reports: For reports", selected: true }).waitFor({ state: "attached" });
  await press("Submit");
  await press("Approve");
  await sees("Why?", region("Open requests"));
  const { config, limits } = await shownTask();
  expect(config).toMatchObject({
    agent: "executor",
    environment: "reports",
    approval: api.ApprovalPolicy.APPROVAL_POLICY_ALWAYS,
    limits: { unlimitedSteps: true },
  });
  expect([limits.maxSteps, limits.maxCostUsd]).toEqual([undefined, 0.5]);
  expect(started.results[0]).toContain(file.name);

  await press("Change the limits");
  await field("No limit on cost").check();
  await press("Save");
  await dialog().waitFor({ state: "detached" });
  expect((await shownTask()).limits.maxCostUsd).toBeUndefined();

  await press("Cancel task");
  expect(await ui.page.locator(":focus").textContent()).toBe("Keep it");
  await pressEscape();
  await follow("Tasks");
  await newTask();
  expect([await text().inputValue(), await dialog().getByText(file.name).count()]).toEqual(["", 0]);
});

test("a slow submit makes one task, and its outcome reaches a person who has closed it or gone", async () => {
  const { prompt } = job({ steps: Array(7).fill(shell("true")) });
  await open("/tasks");
  const submit = await holdReplies("**/v1/tasks");
  await newTask();
  await text().fill(prompt);
  await press("Submit");
  await submit.arrived;
  await pressEscape();
  await newTask();
  await press("Submitting…");
  await pressEscape();
  await follow("Memories");
  submit.release();
  await sees("has started");
  expect([submit.keys.length, new URL(ui.page.url()).hash]).toEqual([1, "#/memories"]);
  await follow("Open it");
  await press("Let it go on");
  await sees("Completed", ui.page.getByRole("status"));

  await follow("Tasks");
  const refusal = await holdReplies("**/v1/tasks");
  await newTask();
  await text().fill("Count");
  await ui.page.getByText("Limits, model and more").click();
  await ui.page.getByLabel("Schema of the result").fill('{"type": "int"}');
  await press("Submit");
  await pressEscape();
  refusal.release();
  await sees(/“New task” failed.*\/type must be one of/);
  await ui.audit("notice");
  await newTask();
  await sees("/type must be one of", dialog());
  await ui.page.getByLabel("Schema of the result").waitFor();
  await press("Clear");
  expect(await text().inputValue()).toBe("");
});

test("nothing of one key reaches the next: no draft, no late reply and no retry", async () => {
  const [first, next] = await Promise.all([newKey({ user: "ann" }), newKey({ user: "bob" })]);
  const { page } = ui;
  await page.clock.install();
  await open("/tasks", first.secret);
  const keys: string[] = [];
  const [sent, isNextIn] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  await page.route("**/v1/tasks", async (route) => {
    keys.push(route.request().headers().authorization);
    sent.resolve();
    await isNextIn.promise;
    await route.abort();
  });
  await newTask();
  await text().fill("Ann's secret plan");
  await press("Submit");
  await sent.promise;
  await pressEscape();
  await page.evaluate(() => sessionStorage.setItem("cuebus-oauth-session", "Ann's"));
  await press("Sign out");
  expect(await stored(page)).toBe("{}");
  await field("API key").fill(next.secret);
  await press("Sign in");
  await newTask();
  await Promise.all([page.waitForEvent("requestfailed", (one) => one.url().endsWith("/v1/tasks")), isNextIn.resolve()]);
  await page.clock.runFor(1_000);
  expect([await text().inputValue(), await page.getByRole("alert").count()]).toEqual(["", 0]);
  expect(new Set(keys)).toEqual(new Set([`Bearer ${first.secret}`]));

  await page.unrouteAll();
  const late = await holdReplies("**/v1/tasks");
  await text().fill(job({ steps: [] }).prompt);
  await press("Submit");
  await late.arrived;
  await open("/tasks", first.secret);
  await sees("ann", page.getByRole("banner"));
  await Promise.all([page.waitForResponse("**/v1/tasks"), late.release()]);
  await newTask();
  expect([await text().inputValue(), await page.getByText("has started").count()]).toEqual(["", 0]);
});

test("links leave the remembered key, and to sign out reaches each tab of that key and no other", async () => {
  const { page, origin, stack } = ui;
  const reader = await newKey({ scope: api.KeyScope.KEY_SCOPE_READ_ONLY });
  const task = await stack.client.submit(job({ steps: [call("ask_user", { question: "Why?" })] }).prompt);
  await page.goto(origin);
  await field("API key").fill(stack.apiKey);
  await page.getByLabel("Stay signed in").check();
  await press("Sign in");
  await sees("New task");

  const [second, away] = await Promise.all([page.context().newPage(), page.context().newPage()]);
  await second.goto(`${origin}/#key=wrong`);
  await second.getByText("The link's key was not taken").waitFor();
  await away.goto(`${origin}/#key=${stack.apiKey}`);
  await newTask(away);
  await text(away).fill("Left behind");
  await away.goto(`${origin}/console/icon.svg`);
  await open(`/tasks/${task.id}`, reader.secret);
  await sees("Why?", region("Open requests"));
  expect(await page.locator("form").count()).toBe(0);
  expect(await page.evaluate(() => localStorage.getItem("cuebus.key"))).toBe(stack.apiKey);

  const third = await page.context().newPage();
  await third.goto(origin);
  await third.getByRole("button", { name: "Sign out" }).click();
  await second.getByText("signed out in another tab").waitFor();
  await away.goBack();
  await field("API key", away).waitFor();
  expect(await stored(away)).not.toContain("Left behind");
  expect(await region("Open requests").count()).toBe(1);

  await stack.client.service(api.TenantServiceService).revokeKey({ keyId: reader.key.id });
  await page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
  await sees("The API key has been revoked.");
  expect(await stored(page)).toBe("{}");
});
