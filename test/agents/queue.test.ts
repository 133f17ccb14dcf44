// A task has 128 agents running and 2,000 in all.
import { PlanStepState } from "@cuebus/protocol/api";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { atOnce, call, delegate, firstEvents, gate, startStack } from "../support/index.ts";

const PATIENTLY = { timeout: 60_000 };

let stack;
const script = (given = {}) => stack.provider.job(given);
const times = (count, step) => atOnce(...Array(count).fill(step));
const usedSlots = () => stack.bus.slots().find(({ role }) => role === "executor").used;
beforeAll(async () => {
  stack = await startStack({ slots: 140 });
});
afterEach(() => expect(stack.provider.rejections).toEqual([]));
afterAll(() => stack.stop());

test("the rest of a tree queues, leaves slots to others, survives a restart, and hears what was said meanwhile", async () => {
  const hold = gate();
  const leaf = script({ answer: () => hold.pass().then(() => "Leaf.") });
  const branch = script({ steps: [times(50, delegate(leaf))] });
  const task = await stack.submit(script({ steps: [times(3, delegate(branch))] }));
  await expect.poll(() => [leaf.exchanges.length, usedSlots()], PATIENTLY).toEqual([128, 128]);
  expect(await (await stack.submit(script())).result()).toBe("All done.");

  await stack.restart("executor");
  await expect.poll(() => [leaf.exchanges.length, usedSlots()], PATIENTLY).toEqual([256, 128]);
  await task.send("Mind the herons.");
  await expect.poll(() => stack.bus.mail.count("executor", "default"), PATIENTLY).toBe(128);
  hold.open();
  expect(await task.result()).toBe("All done.");
  const informed = leaf.exchanges.filter(({ request }) => JSON.stringify(request).includes("Mind the herons."));
  expect(informed).toHaveLength(150);
});

test("the agents past 2,000 are refused, and a cancel starts none of those that wait", async () => {
  const child = script({ answer: () => new Promise(() => {}) });
  const plan = call("update_plan", { steps: [{ id: "last", title: "One too many" }] });
  const root = script({ steps: [plan, atOnce(times(1_999, delegate(child)), delegate(child, { step: "last" }))] });
  const task = await stack.submit(root, { agent: "planner" });
  const [, refusal] = await firstEvents(task, "toolCallFinished", 2);
  expect(refusal).toMatchObject({ toolCallId: "2-2000", result: expect.stringMatching(/at most 2000 agents/) });
  await expect.poll(() => child.exchanges.length, PATIENTLY).toBe(128);
  expect((await task.cancel()).plan.steps[0].state).toBe(PlanStepState.PLAN_STEP_STATE_FAILED);
  await expect.poll(usedSlots, PATIENTLY).toBe(0);
  expect(child.exchanges).toHaveLength(128);
});
