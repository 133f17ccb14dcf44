import { expect, test } from "vitest";
import { call, shell } from "../support/index.ts";
import { visitConsole } from "./visit.ts";

const ui = visitConsole();
const { job, open, sees, region } = ui;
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
  await tabTo(ui.page.getByText("Limits, model and more"));
  await ui.page.keyboard.press("Enter");
  await type(ui.page.getByLabel("Max steps"), "2");
  await type(ui.page.getByLabel("Your answer"), "eu-west");
  await sees("Limit reached");
  await type(ui.page.getByLabel("Steer the task"), "Be brief.");
  await sees("Be brief.", region("Activity"));
  await tabTo(ui.page.getByRole("button", { name: "Allow hosts" }));
  await ui.page.keyboard.press("Enter");
  await type(ui.page.getByRole("textbox", { name: "Hosts" }), "a.test, *.b.test", "Enter");
  await sees("Now allowed: a.test, *.b.test", region("Activity"));
  await tabTo(ui.page.getByRole("button", { name: "Set other limits" }));
  await ui.page.keyboard.press("Enter");
  await type(ui.page.getByLabel("Max steps"), "9", "Enter");
  await hasState("Completed");
  expect(asking.results[0]).toContain("eu-west");
  expect(asking.lastPrompt).toContain("Be brief.");

  await tabTo(ui.page.getByLabel("1 of 5"));
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight"]) await ui.page.keyboard.press(key);
  await type(ui.page.getByLabel("Comment"), "Good", "Enter");
  await sees("Rated ✓");
  const task = await ui.stack.client.task(ui.page.url().split("/").at(-1)).get();
  expect(task).toMatchObject({ feedback: { rating: 4, comment: "Good" }, limits: { maxSteps: 9 } });

  await tabTo(ui.page.getByRole("slider"));
  for (const key of ["Home", "Enter"]) await ui.page.keyboard.press(key);
  await sees("The first prompt of this history.");
  await ui.page.keyboard.press("ArrowRight");
  await sees("Prompt of step 2");
});
