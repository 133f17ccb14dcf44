import { expect, test } from "vitest";
import { atOnce, call, delegate, gate, shell } from "../support/index.ts";
import { visitConsole } from "./visit.ts";

const ui = visitConsole({ isPatient: false });
const { job, open, sees, region } = ui;

test("shows a planner's tree, plan and marks, and where a compaction changed the prompt", async () => {
  const held = gate();
  const listing = (n) => shell(`seq -f 'row %g of listing ${n}' 250`);
  const steps = Array.from({ length: 14 }, (_, n) => (n === 3 ? () => held.pass().then(() => listing(n)) : listing(n)));
  const [reader, checker] = [job({ goal: "Read.", steps }), job({ goal: "Check." })];
  const plan = call("update_plan", { steps: ["Read it", "Check it"].map((title, id) => ({ id, title })) });
  const both = atOnce(delegate(reader, { step: "0" }), delegate(checker, { step: "1", context: "shared" }));
  const task = await ui.stack.client.submit(job({ steps: [plan, both] }).prompt, {
    agent: "planner",
    contextLimit: 14_000,
  });
  await open(`/tasks/${task.id}`);
  await held.reached;
  await sees("Plan · 1 of 2");
  await ui.stack.restart("executor");
  held.open();
  await sees("Plan · 2 of 2");
  await sees("All done.", region("Activity").locator(".outcome"));
  const marks = (kind) => ui.page.getByRole("slider").locator(`.mark.${kind}`);
  await expect.poll(() => marks("fork").count()).toBe(1);

  await ui.page.getByRole("navigation", { name: "Agents" }).getByText("Read.").click();
  await expect.poll(() => marks("takeover").count()).toBe(1);
  const { reductions } = await ui.stack.client.tasks.explainTask({
    taskId: task.id,
    agentId: new URLSearchParams(ui.page.url().split("?")[1]).get("agent"),
  });
  expect(await marks("compaction").count()).toBe(reductions.length);
  await ui.page.goto(`${ui.page.url()}&step=${reductions[0].afterStep + 1}`);
  await sees(/first differs from the prompt before in message \d+, at character 1\./);
  expect(await region("Change").locator("del").innerText()).toMatch(/^row 1 of listing 0/);
  expect(await region("Change").locator("ins").innerText()).toContain("../context/");
});
