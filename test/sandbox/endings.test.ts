// However a task ends, whoever has seen the end finds all that it had written.
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PlanStepState, TaskState } from "@cuebus/protocol/api";
import { onHost, spawnService } from "@cuebus/sandbox/testing";
import { TASK_ROLE, TaskViews, taskKeyOf } from "@cuebus/task";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { atOnce, call, delegate, eventsOf, gate, requestsOf, shell, startStack } from "../support/index.ts";

const { PLAN_STEP_STATE_DONE: DONE, PLAN_STEP_STATE_CANCELED: CANCELED } = PlanStepState;

let stack;
const script = (given = {}) => stack.provider.job(given);
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());

/** A command that writes a file, and never ends. */
function endless() {
  const name = randomUUID();
  return {
    name,
    step: shell(`echo half > ${name}; sleep 600`),
    hasWritten: () => expect.poll(() => onHost(name)).toHaveLength(1),
  };
}

const namesOf = ({ artifacts }) =>
  artifacts.filter(({ artifactId }) => artifactId !== "answer").map(({ name }) => name);

test("a cancel returns with a running command's files, and a follow-up is told that it has them", async () => {
  const { name, step, hasWritten } = endless();
  const job = script({ steps: [step] });
  const task = await stack.submit(job);
  const announced = eventsOf(task, "artifactUpdated");
  await hasWritten();
  const canceled = await task.cancel();
  const next = script({ steps: [shell(`cat ${name}`)] });
  await (await stack.submit(next, { continueTaskId: task.id })).result();

  expect(namesOf(canceled)).toEqual([name]);
  expect((await announced).map(({ artifact }) => artifact.name)).toEqual([name]);
  expect(next.results).toEqual(["half\n"]);
  expect(next.lastPrompt).toMatch(/cut short, and the files that it had written were kept/);
  expect(job.exchanges).toHaveLength(1);
  expect(await task.get()).toEqual(canceled);
});

test("a task that fails on its budget keeps a child's files, and closes its plan in status and events", async () => {
  const { name, step, hasWritten } = endless();
  const spender = script({ steps: [() => hasWritten().then(() => shell("true")), shell("echo 1"), shell("echo 2")] });
  const steps = [{ id: "a", done: true }, { id: "b" }, { id: "c" }].map((one) => ({
    title: "T",
    depends_on: [],
    ...one,
  }));
  const work = atOnce(delegate(script({ steps: [step] }), { step: "b" }), delegate(spender));
  const planner = script({ steps: [call("update_plan", { steps }), work] });
  const task = await stack.submit(planner, { agent: "planner", limits: { maxSteps: 5 } });
  await requestsOf(task);
  await task.deny();

  const failed = await task.get();
  expect(failed.status).toMatchObject({ state: TaskState.TASK_STATE_FAILED, reason: "BUDGET_SPENT" });
  expect(namesOf(failed)).toEqual([name]);
  expect(failed.plan.steps.map(({ state }) => state)).toEqual([DONE, CANCELED, CANCELED]);
  expect((await eventsOf(task, "planUpdated")).at(-1)).toEqual({ agent: "root", plan: failed.plan });
});

test("a completed task has what a background process wrote after the last call, and so has its follow-up", async () => {
  let continueTaskId;
  for (const late of [randomUUID(), randomUUID()]) {
    const start = shell(
      `touch /tmp/x ${late}.0; (until [ -e ${late}.go ]; do sleep 0.02; done; rm ${late}.*; touch ${late}; sleep 600) &`,
    );
    async function answer() {
      writeFileSync(join(dirname(onHost(`${late}.0`)[0]), `${late}.go`), "");
      await expect.poll(() => onHost(late)).toHaveLength(1);
      return "Done.";
    }
    const task = await stack.submit(script({ steps: [start], answer }), { continueTaskId });
    expect(namesOf(await task.wait())).toEqual([late]);
    continueTaskId = task.id;
  }
});

test("a cancel stops the work before any view of the task has caught up", async () => {
  const job = script({ answer: () => new Promise(() => {}) });
  const task = await stack.submit(job);
  const key = taskKeyOf("default", task.id);
  await expect.poll(() => job.exchanges).toHaveLength(1);
  await expect.poll(() => stack.bus.mail.count(TASK_ROLE, "default")).toBe(0);
  const [behind, { get }] = [gate(), TaskViews.prototype];
  const spy = vi.spyOn(TaskViews.prototype, "get").mockImplementation(async function (...given) {
    await behind.pass();
    return get.apply(this, given);
  });
  onTestFinished(() => spy.mockRestore());
  const canceling = task.cancel();
  await expect
    .poll(async () => (await get.call(new TaskViews(stack.bus), key)).status.isOver)
    .toBe(true)
    .finally(() => behind.open());
  expect((await canceling).status.state).toBe(TaskState.TASK_STATE_CANCELED);
});

test("a cancel does not wait for ever for a dead sandbox service, and nobody is told that files were kept", async () => {
  await stack.stopPart("sandbox");
  const doomed = await spawnService(stack.natsUrl);
  onTestFinished(() => doomed.kill());
  const { step, hasWritten } = endless();
  const task = await stack.submit(script({ steps: [shell("touch early"), step] }));
  await hasWritten();
  await doomed.kill();
  const canceling = task.cancel();
  // Another gateway must carry the end through.
  await expect
    .poll(async () => (await new TaskViews(stack.bus).get(taskKeyOf("default", task.id))).status.isOver)
    .toBe(true);
  await stack.restart("gateway");
  const canceled = await canceling;
  expect(namesOf(canceled)).toEqual(["early"]);

  await stack.start("sandbox");
  const next = script({ steps: [shell("ls")] });
  await (await stack.submit(next, { continueTaskId: task.id })).result();
  expect(next.results).toEqual(["early\n"]);
  expect(next.lastPrompt).toMatch(/stopped during this call. Its outcome is unknown/);
  expect(await task.get()).toEqual(canceled);
});
