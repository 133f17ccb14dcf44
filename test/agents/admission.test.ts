import { lagBehind } from "@cuebus/actors/testing";
import { TaskState, TenantServiceService } from "@cuebus/protocol/api";
import { startSandboxService } from "@cuebus/sandbox";
import { sandboxSettings } from "@cuebus/sandbox/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { call, gate, requestsOf, shell, startStack } from "../support/index.ts";

let stack;
beforeAll(async () => {
  stack = await startStack({ parts: ["gateway", "executor"], gateway: { settings: { maxRunningTasks: 2 } } });
});
afterAll(() => stack.stop());

async function submitHeld() {
  const hold = gate();
  const job = stack.provider.job({ answer: () => hold.pass().then(() => "Done.") });
  return { ...hold, job, task: await stack.submit(job) };
}

test("tasks past the limit wait their turn across a restart, and can be steered or canceled meanwhile", async () => {
  const held = [];
  for (let count = 0; count < 5; count++) held.push(await submitHeld());
  const [first, second, canceled, steered, last] = held;
  await Promise.all([first.reached, second.reached]);
  await canceled.task.cancel();
  await steered.task.send("An early word.");
  await stack.restart("gateway");
  expect((await steered.task.get()).status.state).toBe(TaskState.TASK_STATE_SUBMITTED);

  first.open();
  await steered.reached;
  expect((await last.task.get()).status.state).toBe(TaskState.TASK_STATE_SUBMITTED);
  for (const { open } of held) open();
  await Promise.all([second, steered, last].map(({ task }) => task.result()));
  expect(steered.job.lastPrompt).toContain("An early word.");
  expect(canceled.job.exchanges).toEqual([]);
});

test("a NATS replica that lags strands no task in the queue", async () => {
  onTestFinished(lagBehind(stack.bus));
  const held = [];
  for (let count = 0; count < 3; count++) held.push(await submitHeld());
  await Promise.all(held.slice(0, 2).map(({ reached }) => reached));
  for (const { open } of held) open();
  expect(await Promise.all(held.map(({ task }) => task.result()))).toEqual(["Done.", "Done.", "Done."]);
});

test("a task that waits for a person gives up its place", async () => {
  const asking = () => stack.submit(stack.provider.job({ steps: [call("ask_user", { question: "Which?" })] }));
  const tasks = await Promise.all([asking(), asking(), asking()]);
  await Promise.all(tasks.map((task) => requestsOf(task)));
  await Promise.all(tasks.map((task) => task.answer("This.")));
  expect(await Promise.all(tasks.map((task) => task.result()))).toEqual(Array(3).fill("All done."));
});

test("a burst never has more than the limit running, and all of it finishes", async () => {
  let [running, most] = [0, 0];
  const answer = async () => {
    most = Math.max(most, ++running);
    await new Promise((resolve) => setTimeout(resolve, 20));
    running--;
    return "Done.";
  };
  const tasks = await Promise.all(Array.from({ length: 30 }, () => stack.submit(stack.provider.job({ answer }))));
  await Promise.all(tasks.map((task) => task.result()));
  expect(most).toBeLessThanOrEqual(2);
});

test("raising a tenant's limit starts its queued tasks", async () => {
  const held = [await submitHeld(), await submitHeld(), await submitHeld()];
  await stack.client.service(TenantServiceService).updateTenant({ limits: { maxRunningTasks: 3 } });
  await Promise.all(held.map(({ reached }) => reached));
  for (const { open } of held) open();
  expect(await Promise.all(held.map(({ task }) => task.result()))).toEqual(Array(3).fill("Done."));
});

test("a task that waits for a person gives up its sandbox when no other is free", async () => {
  await stack.start("sandbox", (common) => startSandboxService({ ...common, settings: sandboxSettings(), slots: 2 }));
  const steps = [shell("sleep 600 & echo kept > a"), call("ask_user", { question: "Which?" }), shell("cat a")];
  const jobs = Array.from({ length: 4 }, () => stack.provider.job({ steps }));
  const tasks = await Promise.all(jobs.map((job) => stack.submit(job)));
  await Promise.all(tasks.map((task) => requestsOf(task)));
  await Promise.all(tasks.map((task) => task.answer("This.").then(() => task.result())));
  expect(jobs.map(({ results }) => results[2])).toEqual(Array(4).fill(expect.stringContaining("kept")));
});
