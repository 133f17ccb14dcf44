import { expect, test } from "vitest";
import { call } from "../support/index.ts";
import { visitConsole } from "./visit.ts";

const ui = visitConsole();
const { job, open, press, follow, sees, region } = ui;
const hasState = (state) => sees(state, ui.page.getByRole("status"));

test("the list is live and filters, and a task is canceled, followed up and deleted", async () => {
  const rows = () => ui.page.locator("tbody tr").allInnerTexts();
  await open("/tasks");
  await ui.page.getByLabel("Filter by title").fill("quarterly");
  await sees("No task matches");
  await ui.stack.client.submit(job({ goal: "Quarterly totals." }).prompt);
  await ui.stack.client.submit(
    job({ goal: "Quarterly plan.", steps: [call("ask_user", { question: "When?" })] }).prompt,
  );
  await expect.poll(rows).toHaveLength(2);
  await ui.page.getByRole("navigation", { name: "State" }).getByText("Needs you").click();
  await expect.poll(rows).toEqual([expect.stringContaining("Quarterly plan.")]);
  await follow("Quarterly plan.");
  await press("Cancel task");
  await press("Stop it");
  await hasState("Canceled");
  await press("Follow up");
  await ui.page.getByRole("textbox", { name: "Task" }).fill(job({ answer: "Carried on." }).prompt);
  await ui.page.getByText("Limits, model and more").click();
  await ui.page.getByRole("textbox", { name: "Labels" }).fill("turn = second\n");
  await press("Submit");
  await ui.page.getByText("second", { exact: true }).waitFor();
  await sees("Carried on.", region("Activity"));
  await hasState("Completed");
  const address = ui.page.url();
  await press("Delete");
  await press("Delete it");
  await ui.page.getByLabel("Filter by title").waitFor();
  await ui.page.goto(address);
  await sees("There is no such task");
});
