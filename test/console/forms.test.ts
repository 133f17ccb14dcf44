import * as api from "@cuebus/protocol/api";
import { expect, test } from "vitest";
import { call, shell } from "../support/index.ts";
import { visitConsole } from "./visit.ts";

const ui = visitConsole();
const { job, open, sees, region } = ui;
const hasState = (state) => sees(state, ui.page.getByRole("status"));

test("the default budget is lifted, and an agent that repeats itself is let go on", async () => {
  await open("/tasks");
  await sees("New task");
  await ui.page.keyboard.press("n");
  await ui.page.getByRole("textbox", { name: "Task" }).fill(job({ steps: Array(7).fill(shell("true")) }).prompt);
  await ui.page.getByText("Limits, model and more").click();
  await ui.page.getByLabel("Max steps").fill("none");
  await ui.page.keyboard.press("Control+Enter");
  await ui.page.getByRole("button", { name: "Let it go on" }).click();
  await hasState("Completed");
  const { config, limits } = await ui.stack.client.task(ui.page.url().split("/").at(-1)).get();
  expect([config.limits.unlimitedSteps, limits.maxSteps]).toEqual([true, undefined]);
});

test("a key that may only read gets no controls, and is signed out when it is revoked", async () => {
  const tenants = ui.stack.client.service(api.TenantServiceService);
  const { key, secret } = await tenants.createKey({ scope: api.KeyScope.KEY_SCOPE_READ_ONLY });
  const task = await ui.stack.client.submit(job({ steps: [call("ask_user", { question: "Why?" })] }).prompt);
  await open(`/tasks/${task.id}`, secret);
  await sees("Why?", region("Open requests"));
  expect(await ui.page.locator("form").count()).toBe(0);
  await tenants.revokeKey({ keyId: key.id });
  await sees("The API key has been revoked.");
  await ui.page.getByLabel("API key").waitFor();
  expect(await ui.page.evaluate(() => sessionStorage.length + localStorage.length)).toBe(0);
});
