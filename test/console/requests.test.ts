import * as api from "@cuebus/protocol/api";
import { taskAddress, taskKeyOf } from "@cuebus/task";
import { expect, test } from "vitest";
import { call, gate, shell } from "../support/index.ts";
import { visitConsole } from "./visit.ts";

const ui = visitConsole();
const { job, open, press, sees, region } = ui;
const hasState = (state) => sees(state, ui.page.getByRole("status"));

test("a restored task says why it waits, and is canceled there", async () => {
  const held = gate();
  const task = await ui.stack.client.submit(job({ answer: () => held.pass() }).prompt);
  const request = { id: "restore-1", kind: "restore", text: "It may repeat itself." };
  const address = taskAddress(taskKeyOf("default", task.id));
  await ui.stack.bus.mail.send(address, { id: request.id, body: { type: "restored", request } });
  await open(`/tasks/${task.id}`);
  await Promise.all([sees("Restored from a backup"), sees(request.text)]);
  await press("Cancel the task");
  await hasState("Canceled");
});

test("a task at a spending cap says so, and offers only to end it", async () => {
  const cap = { scope: api.CapScope.CAP_SCOPE_USER, period: api.CapPeriod.CAP_PERIOD_DAY };
  const freeze = () => ui.stack.client.setCaps([{ ...cap, usd: 0 }]).then(() => call("nothing", {}));
  const task = await ui.stack.client.submit(job({ steps: [freeze] }).prompt, { user: "capped" });
  await open(`/tasks/${task.id}`);
  await sees("It waits at a spending cap");
  expect(await ui.page.locator("article.request button").allTextContents()).toEqual(["End the task"]);
  await ui.stack.client.setCaps([cap]);
  await hasState("Completed");
});

test("what models and tools wrote stays text, and a call is shown whole before it is approved", async () => {
  const markup = `<img src=x id=planted onerror=alert(1)><a id=planted href=//example.test>x</a>`;
  const command = `echo '${markup}' | tee '<i id=planted>.svg' # ${"x".repeat(70_000)} \u202e the end`;
  const writing = job({
    goal: markup,
    steps: [{ text: markup, ...shell(command) }, shell("echo second")],
    answer: markup,
  });
  const task = await ui.stack.client.submit(writing.prompt, { approval: api.ApprovalPolicy.APPROVAL_POLICY_ALWAYS });
  await open(`/tasks/${task.id}`);
  expect(ui.page.url()).not.toContain(ui.stack.apiKey);
  await sees("‹U+202E› the end", region("Open requests"));
  await press("Approve");
  await ui.page.getByText("echo second").nth(1).waitFor();
  await ui.page.getByLabel("Reason for denying").fill("Not that one.");
  await ui.page.keyboard.press("Enter");
  await press("Deny");
  await hasState("Completed");
  expect(writing.results[1]).toContain("Not that one.");

  const file = `tab=files&file=${encodeURIComponent("<i id=planted>.svg")}`;
  const views = { "": "Activity", [file]: "Content", "tab=changes": "Patch" };
  for (const [query, name] of Object.entries(views)) {
    await ui.page.goto(`${ui.origin}/#/tasks/${task.id}?${query}`);
    await sees(markup, region(name));
    expect(await ui.page.locator("#planted").count()).toBe(0);
  }
});
