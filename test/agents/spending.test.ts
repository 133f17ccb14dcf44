// With default settings, no task spends without end.
import { InputKind, TaskState } from "@cuebus/protocol/api";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { call, delegate, requestsOf, shell, startStack } from "../support/index.ts";

const DEFAULT_STEPS = 30;

let stack;
const script = (given = {}) => stack.provider.job(given);
const repeating = (times, step = call("file_write", { path: "a.txt", content: "same" })) =>
  script({ steps: Array(times).fill(step) });
/** Refused calls that all differ, which take no sandbox. */
const working = (length) => script({ steps: Array.from({ length }, (_, n) => call("nothing", { n })) });
beforeAll(async () => {
  stack = await startStack({
    gateway: { settings: { defaultMaxSteps: DEFAULT_STEPS } },
    models: { catalog: { dear: { prices: { input: 0, output: 500_000 } } } },
  });
});
afterEach(() => expect(stack.provider.rejections).toEqual([]));
afterAll(() => stack.stop());

describe("repeats", () => {
  test("are pointed out, then pause the task over a restart, and an approval goes on for twice as long", async () => {
    const job = repeating(25);
    const task = await stack.submit(job);
    expect(await requestsOf(task)).toMatchObject([
      { kind: InputKind.INPUT_KIND_LOOP, text: expect.stringMatching(/6 times.*file_write.*a\.txt/) },
    ]);
    expect((await task.get()).status.reason).toBe("REPEATED_CALLS");
    expect(job.lastPrompt.match(/You have made the same call \d+ times/g)).toEqual([
      "You have made the same call 3 times",
    ]);
    await stack.restart("executor");
    await task.approve();
    await requestsOf(task, 2);
    expect(job.exchanges).toHaveLength(6 + 12);
    await task.deny();
    expect((await task.wait()).status).toMatchObject({ state: TaskState.TASK_STATE_FAILED, reason: "REPEATED_CALLS" });
  });

  test("fail an unattended task", async () => {
    const job = repeating(20, shell("cat missing.txt"));
    expect((await (await stack.submit(job, { unattended: true })).wait()).status.reason).toBe("REPEATED_FAILURE");
    expect(job.exchanges).toHaveLength(6);
  });

  test("are counted anew after a message, which a paused child reads before it goes on", async () => {
    const child = repeating(11);
    const task = await stack.submit(script({ steps: [delegate(child)] }));
    await requestsOf(task);
    expect((await task.send("Try the other file.")).status.state).toBe(TaskState.TASK_STATE_WORKING);
    expect(await task.result()).toBe("All done.");
    expect(JSON.stringify(child.exchanges[6].request)).toContain("Try the other file.");
  });

  test("that sleep are polling", async () => {
    const job = repeating(8, shell("sleep 0.05; cat state"));
    expect(await (await stack.submit(job, { unattended: true })).result()).toBe("All done.");
    expect(job.lastPrompt).not.toContain("You have made");
  });
});

describe("the default budget", () => {
  test("counts the steps of a model of unknown price, also after an approval", async () => {
    const task = await stack.submit(working(DEFAULT_STEPS + 2));
    expect(await requestsOf(task)).toMatchObject([{ kind: InputKind.INPUT_KIND_BUDGET }]);
    expect(await task.get()).toMatchObject({ steps: DEFAULT_STEPS, limits: { maxCostUsd: undefined } });
    expect((await task.approve()).limits.maxSteps).toBe(2 * DEFAULT_STEPS);
    expect(await task.result()).toBe("All done.");
  });

  test("pauses at $50, until that is lifted", async () => {
    const task = await stack.submit(working(10), { model: "dear" });
    expect((await requestsOf(task))[0].text).toContain("the limit is $50");
    const { limits } = await task.setLimits({ unlimitedCost: true });
    expect(limits).toMatchObject({ maxSteps: DEFAULT_STEPS, maxCostUsd: undefined });
    expect(await task.result()).toBe("All done.");
  });

  test("gives way to a task's own", async () => {
    const task = await stack.submit(working(10), { model: "dear", limits: { maxSteps: 99 }, unattended: true });
    expect((await task.wait()).usage.costUsd).toBeGreaterThan(100);
    expect(await task.result()).toBe("All done.");
  });

  test("stays lifted in a follow-up", async () => {
    const first = await stack.submit(script(), { limits: { unlimitedSteps: true }, unattended: true });
    await first.result();
    const second = await stack.submit(working(DEFAULT_STEPS + 2), { continueTaskId: first.id });
    expect(await second.result()).toBe("All done.");
    expect((await second.get()).config.limits.unlimitedSteps).toBe(true);
  });

  test("cannot be both set and lifted", async () => {
    const limits = { maxSteps: 5, unlimitedSteps: true };
    await expect(stack.submit(script(), { limits })).rejects.toThrow("max_steps is both set and lifted");
  });
});
