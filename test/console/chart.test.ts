import { expect, onTestFinished, test } from "vitest";
import { atOnce, call, delegate, gate, shell } from "../support/index.ts";
import { visitConsole } from "./visit.ts";

const ui = visitConsole({ isPatient: false });
const { job, open, sees, region } = ui;
/** Steps that need no sandbox. */
const planning = (length) =>
  Array.from({ length }, (_, n) => call("update_plan", { steps: [{ id: 1, title: `Try ${n}` }] }));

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
  await open(`/tasks/${task.id}?tab=activity`);
  await held.reached;
  await sees("Plan · 1 of 2");
  await ui.stack.restart("executor");
  held.open();
  await sees("Plan · 2 of 2");
  await sees("All done.", region("Activity"));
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

test("a missing cache count is said, and is drawn as no miss", async () => {
  ui.stack.provider.options.omitsCacheCount = true;
  onTestFinished(() => void delete ui.stack.provider.options.omitsCacheCount);
  const task = await ui.stack.submit(job({ steps: planning(3) }));
  await task.result();
  await ui.page.setViewportSize({ width: 390, height: 844 });
  await open(`/tasks/${task.id}?tab=activity`);
  const chart = region("Prompt size by step");
  await sees(/The provider reports no cache count\. With nothing cached, it is \$0\.0\d+/, chart);
  await sees("cache not reported", chart);
  const columns = async (part) => (await chart.locator(`path.${part}`).getAttribute("d")).split("z").length - 1;
  expect([await columns("uncounted"), await columns("fresh")]).toEqual([4, 0]);

  await ui.page.getByRole("slider").press("Home");
  await sees(/tokens, no cache count/, chart);
  const cutOff = (parts) =>
    parts.filter((part) => part.scrollWidth > part.clientWidth || part.getBoundingClientRect().right > innerWidth);
  expect(await chart.locator(".readout, .readout > *, dd").evaluateAll(cutOff)).toEqual([]);
  await ui.audit("chart-no-cache-count");
});

test("a long task shows its latest steps first, and the earlier ones move nothing as they come", async () => {
  const steps = planning(40);
  const task = await ui.stack.submit(job({ goal: "The very first row.", steps }));
  await task.result();
  const { events } = await ui.stack.client.tasks.listTaskEvents({ taskId: task.id, pageSize: 1_000 });
  const { cursor } = events.find(({ kind }) => kind.$case === "modelCallStarted" && kind.value.step === 21);
  // It takes seconds to run a task that is really long, as the benchmark does.
  await ui.page.route("**/GetTask", async (route) => {
    const { task } = await (await route.fetch()).json();
    await route.fulfill({ json: { task: { ...task, steps: 5_000, recentCursor: cursor } } });
  });
  const earlier = gate();
  await ui.page.route("**/WatchTask", async (route) => {
    if (!route.request().postDataJSON().afterCursor) await earlier.pass();
    await route.continue();
  });
  await open(`/tasks/${task.id}?tab=activity`);
  const activity = region("Activity");
  await sees("All done.", activity);
  await ui.page.locator('[role=slider][aria-valuemin="1"][aria-valuemax="41"]').waitFor();

  await activity.press("Home");
  await sees("Loading the earlier steps…");
  const row = activity.getByRole("article").filter({ hasText: "step 22" });
  await row.getByRole("button", { expanded: false }).click();
  const before = await row.boundingBox();
  earlier.open();
  await ui.page.getByText("Loading the earlier steps…").waitFor({ state: "detached" });
  await sees("step 20", activity);
  await expect.poll(async () => Math.abs((await row.boundingBox()).y - before.y)).toBeLessThan(20);
  expect(await row.getByRole("button", { expanded: true }).count()).toBe(1);
  await activity.press("Home");
  await sees("The very first row.", activity);
});
