import { Stops } from "@cuebus/task";
import { expect, test } from "vitest";
import { runHere } from "../cli/helpers.ts";
import { atOnce, call, delegate, gate, requestsOf, shell } from "../support/index.ts";
import { visitConsole } from "./visit.ts";

const ui = visitConsole();
const { job, open, press, sees, region } = ui;
const follow = (name) => ui.page.getByRole("link", { name, exact: true }).click();
const box = () => ui.page.locator(".composer").getByRole("textbox");
const hasState = (state) => sees(state, ui.page.getByRole("status"));

test("a task is answered, steered, given more budget and rated, by keyboard alone", async () => {
  const asking = job({ steps: [call("ask_user", { question: "Which region?" }), shell("true")] });
  async function tabTo(target) {
    await target.waitFor();
    for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(60);
      await ui.page.keyboard.press("Tab");
    }
  }
  async function type(target, text, key = "Control+Enter") {
    await tabTo(target);
    await ui.page.keyboard.insertText(text);
    await ui.page.keyboard.press(key);
  }
  await open("/tasks");
  await sees("New task");
  await ui.page.keyboard.press("n");
  await type(ui.page.getByRole("textbox", { name: "Task" }), asking.prompt, "Tab");
  await tabTo(ui.page.locator("summary", { hasText: "Limits, model and more" }));
  await ui.page.keyboard.press("Enter");
  await type(ui.page.getByLabel("Max steps"), "2");
  await type(ui.page.getByLabel("Your answer"), "eu-west");
  await sees("Limit reached");
  await type(ui.page.getByLabel("Steer the task"), "Be brief.");
  await sees("Be brief.", region("Conversation"));
  await tabTo(ui.page.getByRole("button", { name: "Allow hosts" }));
  await ui.page.keyboard.press("Enter");
  await type(ui.page.getByRole("textbox", { name: "Hosts" }), "a.test, *.b.test", "Enter");
  await sees("Now allowed: a.test, *.b.test", region("Latest work"));
  await tabTo(ui.page.getByRole("button", { name: "Set other limits" }));
  await ui.page.keyboard.press("Enter");
  await type(ui.page.getByLabel("Max steps"), "9", "Enter");
  await hasState("Completed");
  await expect
    .poll(() => region("Conversation").locator("article").allInnerTexts())
    .toEqual(
      [asking.prompt, "Which region?", "eu-west", "Be brief.", "All done."].map((text) =>
        expect.stringContaining(text),
      ),
    );
  expect(asking.results[0]).toContain("eu-west");
  expect(asking.lastPrompt).toContain("Be brief.");

  await tabTo(ui.page.getByLabel("1 of 5"));
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight"]) await ui.page.keyboard.press(key);
  await type(ui.page.getByLabel("Comment"), "Good", "Enter");
  await sees("Rated ✓");
  expect([await ui.page.getByLabel("4 of 5").isChecked(), await ui.page.getByLabel("Comment").inputValue()]).toEqual([
    true,
    "Good",
  ]);
  const task = await ui.stack.client.task(ui.page.url().split("/").at(-1)).get();
  expect(task).toMatchObject({ feedback: { rating: 4, comment: "Good" }, limits: { maxSteps: 9 } });

  await tabTo(ui.page.getByRole("link", { name: "Activity", exact: true }));
  await ui.page.keyboard.press("Enter");
  await tabTo(ui.page.getByRole("slider"));
  for (const key of ["Home", "Enter"]) await ui.page.keyboard.press(key);
  await sees("The first prompt of this history.");
  await ui.page.keyboard.press("ArrowRight");
  await sees("Prompt of step 2");
  await sees("Matches what was sent");
  await ui.audit("thread-prompt");
  await ui.page.keyboard.press("Escape");
  await ui.page.waitForURL(/tab=activity$/);
  await ui.page.goBack();
  await region("Conversation").waitFor();
});

test("the box keeps its text and sends it once, however the task's end and the replies fall", async () => {
  const { page } = ui;
  const held = [gate(), gate()];
  const [first, second] = held.map(({ pass }) => job({ answer: () => pass().then(() => "Done.") }));
  const task = await ui.stack.submit(first, { limits: { maxSteps: 77 }, metadata: { team: "blue" } });
  const times = (text, { lastPrompt }) => lastPrompt.split(text).length - 1;
  const next = (method, handle) => page.route(`**/${method}`, handle, { times: 1 });
  // The call takes effect, and a proxy answers with an error of its own.
  const lose = (route) => route.fetch().then(() => route.fulfill({ status: 500 }));
  await open(`/tasks/${task.id}`);
  await held[0].reached;

  await next("SendMessage", lose);
  await box().fill("Mind the gap.");
  await press("Send");
  await sees("It may have arrived.");
  held[0].open();
  await hasState("Completed");
  await page.reload();
  await press("Send");
  await expect.poll(() => box().inputValue()).toBe("");
  expect(times("Mind the gap.", first)).toBe(1);

  const slow = gate();
  await next("CreateTask", lose);
  await box().fill(second.prompt);
  await press("Follow up");
  await sees("It may have arrived.");
  await region("Turn 2").waitFor();
  await next("CreateTask", (route) => slow.pass().then(() => route.continue()));
  await box().press("Control+Enter");
  await slow.reached;
  await follow("Tasks");
  await box().waitFor({ state: "detached" });
  await page.goBack();
  await box().press("Control+End");
  await page.keyboard.type(" And");
  slow.open();
  await expect.poll(() => box().inputValue()).toBe("And");
  await follow("Turn 2");
  await hasState("Turn 2 of 2");
  await box().press("End");
  await page.keyboard.type(" hurry.");
  expect(await box().inputValue()).toBe("And hurry.");

  const late = gate();
  await next("SendMessage", (route) => late.pass().then(() => route.continue()));
  await press("Send");
  await late.reached;
  held[1].open();
  await hasState("Completed");
  late.open();
  await sees("The task had ended, so this was not sent.", page.getByRole("alert"));
  await sees("This now follows up on the last turn");
  expect(await box().inputValue()).toBe("And hurry.");
  const { tasks } = await ui.stack.client.tasks.listTasks({ contextId: (await task.get()).contextId });
  expect(tasks).toHaveLength(2);
  expect(await ui.stack.client.task(tasks[0].id).get()).toMatchObject({
    limits: { maxSteps: 77 },
    metadata: { team: "blue" },
  });

  // The text comes back from the full form, but not without the settings that it was given there.
  await press("Add files or change settings");
  await press("Close");
  await expect.poll(() => box().inputValue()).toBe("And hurry.");
  await press("Add files or change settings");
  await page.getByRole("combobox", { name: "Ask for approval" }).selectOption("APPROVAL_POLICY_ALWAYS");
  await press("Close");
  await sees("What you entered in the full form is kept there");
  expect(await box().inputValue()).toBe("");
  await press("Add files or change settings");
  expect(await page.getByRole("textbox", { name: "Task" }).inputValue()).toBe("And hurry.");
  await press("Submit");
  await hasState("Turn 3 of 3");
  expect(await box().inputValue()).toBe("");
});

test("a thread opens at the start of its answer, and shows branches, gaps and turns made elsewhere", async () => {
  const { page } = ui;
  const { client } = ui.stack;
  const report = (name) =>
    `# ${name}\n\n${"A paragraph of findings.\n\n".repeat(50)}The end of ${name}. [Notes of ${name}](a.md)`;
  async function turn(script, earlier) {
    const task = await ui.stack.submit(job(script), { continueTaskId: earlier?.id });
    await task.result();
    return task;
  }
  const one = await turn({ goal: `${"Unbroken".repeat(30)} ${"and so on ".repeat(4_000)}`, answer: report("One") });
  const two = await turn({ answer: "Two." }, one);
  const three = await turn({ answer: report("Three") }, two);
  await open(`/tasks/${three.id}`);
  await sees("The end of One.", region("Turn 1"));
  await sees("The end of Three.", region("Turn 3"));
  await expect.poll(() => isInView(page.getByRole("heading", { name: "Three", exact: true }))).toBe(true);
  await follow("Notes of Three");
  await region("File").waitFor();
  await page.goBack();
  await sees("The end of One.", region("Turn 1"));
  await expect.poll(() => isInView(page.getByRole("link", { name: "Notes of Three" }))).toBe(true);
  await press("Delete");
  await sees("go for good. The other turns stay.");
  await press("Keep it");
  await follow("Turn 2");
  await hasState("Turn 2 of 3");
  await press("Delete");
  await sees("its follow-up keeps them as its history");
  await press("Keep it");

  await follow("Turn 1");
  await client.tasks.deleteTask({ taskId: two.id });
  const branch = await ui.stack.submit(job({ steps: [call("ask_user", { question: "Which way?" })] }), {
    continueTaskId: one.id,
  });
  await requestsOf(branch);
  await page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
  await sees("was deleted or has expired", region("Turn 2"));
  await sees("follows up on turn 1", region("Turn 3"));
  await sees("Which way?", region("Open requests"));
  await sees("Steers the last turn.");
  await branch.cancel();
  await sees("It was canceled before it answered.", region("Turn 3"));
  await region("Turn 1").getByRole("button", { name: "Show all" }).click();
  await sees(/Leave worker 17 alone/, region("Turn 1"));
  await press("Show less");
  await expect.poll(() => isInView(page.getByRole("button", { name: "Show all" }))).toBe(true);
  await ui.audit("thread-long");
});

test("a follow-up that is sent at once leaves the answer above it on the page, and its own comes into view", async () => {
  const { page } = ui;
  const [held, listing] = [gate(), gate()];
  const long = (name) => `# ${name}\n\n${"A line.\n\n".repeat(40)}`;
  const task = await ui.stack.submit(job({ answer: () => held.pass().then(() => long("One")) }));
  const listed = page.waitForResponse("**/ListTasks");
  await open(`/tasks/${task.id}`);
  await listed;
  await page.route("**/ListTasks", (route) => listing.pass().then(() => route.continue()));
  held.open();
  const first = await page.getByRole("heading", { name: "One", exact: true }).elementHandle();
  await box().fill(job({ answer: long("Two") }).prompt);
  await press("Follow up");
  const second = page.getByRole("heading", { name: "Two", exact: true });
  await second.waitFor();
  expect(await first.evaluate((heading) => heading.isConnected)).toBe(true);
  await expect.poll(() => isInView(second)).toBe(true);
});

test("on a phone a planner's request is in view, and its agents are steered, stopped and canceled", async () => {
  const { page } = ui;
  const held = gate();
  const slow = job({ goal: "Read.", answer: () => held.pass().then(() => "Read.") });
  const asking = job({ goal: "Check.", steps: [call("ask_user", { question: "Against what?" })] });
  const plan = call("update_plan", { steps: ["Read it", "Check it"].map((title, id) => ({ id, title })) });
  const both = atOnce(delegate(slow, { step: "0" }), delegate(asking, { step: "1" }));
  const task = await ui.stack.submit(job({ steps: [plan, both] }), { agent: "planner" });
  await page.setViewportSize({ width: 390, height: 700 });
  await open(`/tasks/${task.id}`);
  await expect.poll(() => isInView(page.getByRole("button", { name: "Answer", exact: true }))).toBe(true);
  expect((await page.locator(".task-head dd", { hasText: "$" }).boundingBox()).height).toBeLessThan(24);
  await ui.audit("thread-running");

  const { agents } = await ui.stack.client.tasks.explainTask({ taskId: task.id });
  const listed = page.getByRole("navigation", { name: "Agents" });
  expect(await listed.locator(".child b").allInnerTexts()).toEqual(agents.slice(1).map(({ id }) => `executor ${id}`));
  await listed.getByText("Read.").click();
  await sees("Every agent reads it");
  await box().fill("Skip the preface.");
  await press("Send");
  await sees("Skip the preface.", region("Activity"));
  expect(await isInView(page.getByText("Against what?").last())).toBe(true);

  await task.answer("The source.");
  await sees("Plan · 1 of 2");
  const stops = await Stops.open(ui.stack.bus);
  const leave = stops.follow(task.id);
  await stops.resume({ tenant: "default", thread: (await task.get()).contextId, task: task.id });
  await leave({ stops: true, graceMs: 0 });
  await page.reload();
  await hasState("Stopped");
  expect(await page.getByRole("img", { name: "Working" }).count()).toBe(0);
  await press("Resume");
  await hasState("Working");

  await press("Cancel task");
  await press("Stop it");
  await hasState("Canceled");
  const dots = page.getByRole("list", { name: "Plan" }).getByRole("img");
  await expect
    .poll(() => dots.evaluateAll((all) => all.map((dot) => dot.ariaLabel)))
    .toEqual(["Canceled", "Completed"]);
  const { stdout } = await runHere(["get", task.id], { CUEBUS_URL: ui.stack.address, CUEBUS_API_KEY: ui.stack.apiKey });
  expect(stdout).toContain("– 0: Read it\n● 1: Check it");
  held.open();
  stops.close();
});

/** Whether its middle is in the window, with nothing over it. */
const isInView = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
