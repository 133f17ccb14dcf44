import type { TaskHandle } from "@cuebus/client/source";
import * as api from "@cuebus/protocol/api";
import { taskAddress, taskKeyOf } from "@cuebus/task";
import type { Locator, Page, Request } from "playwright-core";
import { afterEach, beforeEach, expect, test } from "vitest";
import { call, delegate, gate, requestsOf, shell } from "../support/index.ts";
import { visitConsole } from "./visit.ts";

const ui = visitConsole();
const { job, open, press, sees, region } = ui;
const ALWAYS = { approval: api.ApprovalPolicy.APPROVAL_POLICY_ALWAYS };

const cards = () => region("Open requests").getByRole("article");
const card = (text: string) => cards().filter({ hasText: text });
const button = (name: string, within: Locator) => within.getByRole("button", { name, exact: true });
const ready = (one: Locator) => expect.poll(() => one.isEnabled(), { interval: 20 }).toBe(true);
const openIn = async (task: TaskHandle) => (await task.get()).status?.inputRequests.map(({ id }) => id);
const refresh = (page: Page = ui.page) => page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
const stopTime = (isStopped: boolean) =>
  ui.page.evaluate((value) => Object.assign(window, { isStopped: value }), isStopped);

/** What the page has sent as answers. */
let answers: string[];

beforeEach(async () => {
  answers = [];
  ui.page.on("request", (sent) => {
    if (sent.url().endsWith("AnswerRequest")) answers.push(sent.postDataJSON().inputRequestId);
  });
  // The ticks that a button waits for come five times as fast, or not at all.
  await ui.page.addInitScript(() => {
    const real = window.setInterval;
    const setInterval = (tick, ms) => real(() => Reflect.get(window, "isStopped") || tick(), ms < 1_000 ? ms / 5 : ms);
    Object.assign(window, { setInterval });
  });
});

afterEach(async () => {
  for await (const { id } of ui.stack.client.list({ states: [api.TaskState.TASK_STATE_INPUT_REQUIRED] }))
    await ui.stack.client.task(id).cancel();
});

/** A task whose model is slow, to which the test puts requests as its agents would. */
async function waitingTask(goal?: string, options = {}) {
  const held = gate();
  const task = await ui.stack.client.submit(job({ goal, answer: () => held.pass() }).prompt, options);
  await held.reached;
  const address = taskAddress(taskKeyOf("default", task.id));
  async function ask(id: string, request: object = {}) {
    const run = { id, name: "shell", arguments: JSON.stringify({ command: `echo ${id}` }) };
    const whole = { id, kind: "approval", text: "Run this command?", call: run, ...request };
    const body = { type: whole.kind === "restore" ? "restored" : "request", from: { role: "executor", id: "root" } };
    await ui.stack.bus.mail.send(address, { id, body: { ...body, request: whole } });
    await expect.poll(() => openIn(task), { interval: 10 }).toContain(id);
  }
  return { task, ask };
}

test("a click or a key counts only on a request that has been seen", async () => {
  const { task, ask } = await waitingTask();
  const { mouse, keyboard } = ui.page;
  const approveOf = (id: string) => button("Approve", card(`echo ${id}`));
  await ask("one");
  await open("/needs-you");
  await ready(approveOf("one"));
  const place = await approveOf("one").boundingBox();
  const [x, y] = [place.x + place.width / 2, place.y + place.height / 2];
  const answerElsewhere = async (id: string) => {
    await task.deny(id);
    await refresh();
    await card(`echo ${id}`).waitFor({ state: "detached" });
  };

  // Those that come later move nothing.
  for (const id of ["two", "three", "four", "five", "six"]) await ask(id);
  await refresh();
  await ready(approveOf("two"));
  expect(await approveOf("one").boundingBox()).toEqual(place);

  // The next slides under the pointer. It takes no click, no tap, and no press that began too early.
  await stopTime(true);
  await answerElsewhere("one");
  expect(await approveOf("two").boundingBox()).toEqual(place);
  await mouse.click(x, y);
  const devtools = await ui.page.context().newCDPSession(ui.page);
  await devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await mouse.down();
  await stopTime(false);
  await ready(approveOf("two"));
  await mouse.up();
  expect(answers).toEqual([]);

  // However slow a double click is, one goes.
  await button("Deny", card("echo two")).click();
  await card("echo two").waitFor({ state: "detached" });
  await ready(button("Deny", card("echo three")));
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
  expect(answers).toEqual(["two"]);

  // No key in the reason approves. After an answer the focus is on the next card, and a held key does nothing.
  await card("echo three").getByLabel("Reason for denying").press("Control+Enter");
  await keyboard.press("Enter");
  await approveOf("three").focus();
  await keyboard.down("Enter");
  await expect.poll(() => card("echo four").evaluate((one) => one === document.activeElement)).toBe(true);
  await ready(approveOf("four"));
  await approveOf("four").focus();
  await keyboard.down("Enter");
  await keyboard.up("Enter");
  expect(answers).toEqual(["two", "three"]);

  // What was typed for a request that is answered elsewhere stays, and so does the refusal.
  await card("echo four").getByLabel("Reason for denying").fill("Not on a Friday.");
  await stopTime(true);
  await task.approve("four");
  await button("Deny", card("echo four")).click();
  await sees("What you typed:", card("echo four"));
  await Promise.all([sees("Not on a Friday.", card("echo four")), sees(/answered already/, card("echo four"))]);
  await stopTime(false);
  await press("Dismiss");

  // Ending a task asks first, and neither a click nor Ctrl+Enter gets past the question unseen.
  await ask("restore-1", { kind: "restore", text: "It may repeat itself.", call: undefined });
  await refresh();
  await ready(button("Cancel the task", card("Restored from a backup")));
  await stopTime(true);
  await press("Cancel the task");
  const dialog = ui.page.getByRole("dialog", { name: "Cancel the task?" });
  await button("Cancel the task", dialog).click({ force: true });
  await keyboard.press("Control+Enter");
  await stopTime(false);
  await ready(button("Cancel the task", dialog));
  expect(await openIn(task)).toEqual(["five", "six", "restore-1"]);
  await press("Cancel the task", dialog);
  await sees("Nothing needs you");
  expect(answers).toEqual(["two", "three", "four", "restore-1"]);
  expect((await task.get()).status.state).toBe(api.TaskState.TASK_STATE_CANCELED);
  await ui.audit("needs-you-empty");
});

test("on a task's page a new request moves none, and the next is shown from its start", async () => {
  const { task, ask } = await waitingTask();
  const long = (id: string) => ({ text: `Start of ${id}${"\n".repeat(80)}` });
  await ask("one");
  await open(`/tasks/${task.id}`);
  await ready(button("Approve", cards()));
  const place = await button("Approve", cards()).boundingBox();
  for (const id of ["two", "three"]) await ask(id, long(id));
  await sees("3 open requests");
  expect(await button("Approve", card("echo one")).boundingBox()).toEqual(place);
  await press("Show the others");
  await button("Approve", card("echo two")).evaluate((one) => one.scrollIntoView({ block: "end" }));
  await press("Approve", card("echo two"));
  await sees("2 open requests");
  const [box, next] = await Promise.all([region("Open requests").boundingBox(), card("echo three").boundingBox()]);
  expect(next.y).toBeGreaterThan(box.y);
  expect(answers).toEqual(["two"]);
});

test("Needs you has every task's requests, and hidden tabs keep their count", async () => {
  const long = await waitingTask(`Reconcile ${"Zürich-".repeat(30)} invoices`, { user: `ann.${"long.".repeat(9)}` });
  const permission = { kind: "operation", target: "shop.refund", digest: "d1" };
  const text = 'Allow this call of shop.refund, once?\nPOST https://shop.example/refunds\n\n{ "amount": 5 }';
  await long.ask("refund", { permission, text });
  await long.ask("region", { kind: "question", text: "Which **region**?" });
  const tools = [{ name: "look_up", description: "Looks up.", inputSchema: { type: "object" } }];
  const calling = await ui.stack.client.tasks.createTask({
    message: {
      role: api.Role.ROLE_USER,
      parts: [{ content: { $case: "text", value: job({ steps: [call("look_up", {})] }).prompt } }],
    },
    config: { tools },
  });
  await requestsOf(ui.stack.client.task(calling.task.id));
  const cap = { scope: api.CapScope.CAP_SCOPE_USER, period: api.CapPeriod.CAP_PERIOD_DAY };
  const freeze = () => ui.stack.client.setCaps([{ ...cap, usd: 0 }]).then(() => call("nothing", {}));
  await requestsOf(await ui.stack.client.submit(job({ steps: [freeze] }).prompt, { user: "capped" }));

  // A user's key counts that user's requests, and cannot agree on the tenant's behalf.
  const { user } = (await long.task.get()).config;
  await open("/needs-you", (await ui.stack.client.service(api.TenantServiceService).createKey({ user })).secret);
  await expect.poll(() => cards().getByRole("button").allTextContents()).toEqual(["Deny", "Decline", "Answer"]);
  await expect.poll(() => ui.page.title()).toBe("(2) Needs you · cuebus");

  await open("/needs-you");
  await expect.poll(() => ui.page.title()).toBe("(3) Needs you · cuebus");
  await sees("3", ui.page.getByRole("link", { name: "Needs you" }));
  await expect
    .poll(() => cards().getByRole("heading").allTextContents())
    .toEqual(["Approval", "Question", "It waits at a spending cap"]);
  expect(await cards().last().getByRole("button").allTextContents()).toEqual(["End the task"]);
  await sees(/executor · just now.*Reconcile Zürich.*for ann\.long/, cards().first());
  await sees("Approve for the task also allows every call of shop.refund for the rest of the task");
  await ui.page.getByLabel("Your answer").fill("Ticino");
  await ui.page.reload();
  await ready(button("Approve for the task", cards()));
  await ui.audit("needs-you-long");
  await ui.stack.client.setCaps([cap]);
  await press("Approve for the task");
  await press("Answer");
  await sees("Nothing needs you");
  await expect.poll(() => ui.page.title()).toBe("Needs you · cuebus");

  await open(`/tasks/${long.task.id}?tab=activity`);
  await sees("Approved for the task: every call of shop.refund");
  await sees("Answered: Which **region**? Answer: Ticino");

  // With three windows that were used later, this one gives up its connection until it is used again.
  const isStream = (sent: Request) => sent.url().endsWith("WatchTask");
  const gaveUp = ui.page.waitForEvent("requestfailed", isStream);
  await ui.page.evaluate(() => {
    for (const id of "abc") new BroadcastChannel("cuebus.streams").postMessage({ id, holds: true });
  });
  await gaveUp;
  await Promise.all([ui.page.waitForResponse("**/WatchTask"), ui.page.getByRole("heading").first().click()]);

  // The tab is hidden, and from now on none of the page's own timers fires.
  const letGo = ui.page.waitForEvent("requestfailed", isStream);
  await ui.page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  });
  await letGo;
  await ui.page.evaluate(() => Object.assign(window, { isStopped: true, setTimeout() {}, requestAnimationFrame() {} }));
  await long.ask("later");
  await ui.page
    .workers()
    .at(-1)
    .evaluate(() => postMessage("beat"));
  await expect.poll(() => ui.page.title()).toMatch(/^\(1\) Needs you: .*Reconcile/);
});

test("what models and tools wrote stays text, and a call is shown whole before it is approved", async () => {
  const markup = `<img src=x id=planted onerror=alert(1)><a id=planted href=//example.test>x</a>`;
  const command = `echo '${markup}' | tee '<i id=planted>.txt' # ${"x".repeat(70_000)} \u202e the end`;
  const second = job({ steps: [shell("echo second")] });
  const writing = job({ goal: markup, steps: [{ text: markup, ...shell(command) }, delegate(second)], answer: markup });
  const task = await ui.stack.client.submit(writing.prompt, ALWAYS);
  const rest = gate();
  await ui.page.route("**/artifact?*", (route) => rest.pass().then(() => route.continue()));
  await open(`/tasks/${task.id}?tab=activity`);
  expect(ui.page.url()).not.toContain(ui.stack.apiKey);
  await Promise.all([sees("1 open request"), sees("This is only its start"), ready(button("Deny", cards()))]);
  await button("Approve", cards()).click({ force: true });
  expect(answers).toEqual([]);
  rest.open();
  await sees("‹U+202E› the end", region("Open requests"));
  const scrolls = (one: Element) => [...one.querySelectorAll("pre")].some((box) => box.scrollHeight > box.clientHeight);
  expect(await cards().evaluate(scrolls)).toBe(false);
  await press("Approve");
  await sees("Approved: shell echo '<img");
  await card("echo second").getByLabel("Reason for denying").fill("Not that one.");
  await press("Deny");
  await sees("Completed", ui.page.getByRole("status"));
  expect(second.results[0]).toContain("Not that one.");
  await sees("Denied: shell echo second Reason: Not that one.");

  const file = `tab=files&file=${encodeURIComponent("<i id=planted>.txt")}`;
  const views = { "tab=activity": "Activity", [file]: "Content", "tab=changes": "Patch" };
  for (const [query, name] of Object.entries(views)) {
    await ui.page.goto(`${ui.origin}/#/tasks/${task.id}?${query}`);
    await sees(markup, region(name));
    expect(await ui.page.locator("#planted").count()).toBe(0);
  }
});
