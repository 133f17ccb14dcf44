import { spawnSync } from "node:child_process";
import { ApprovalPolicy, InputKind, TaskState } from "@cuebus/protocol/api";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import {
  atOnce,
  call,
  delegate,
  eventsOf,
  firstEvents,
  gate,
  renderPrompt,
  requestsOf,
  shell,
  startStack,
} from "../support/index.ts";

const ALWAYS = { approval: ApprovalPolicy.APPROVAL_POLICY_ALWAYS };
const PRICES = { input: 10, output: 50, cacheRead: 1 };

let stack;
const script = (given = {}) => stack.provider.job(given);
const looping = () => script({ steps: Array.from({ length: 200 }, (_, step) => shell(`echo ${step}`)) });
const runs = (command) => spawnSync("pgrep", ["-f", `^${command}$`]).status === 0;
beforeAll(async () => {
  stack = await startStack({ models: { catalog: { priced: { prices: PRICES } } } });
});
afterEach(() => expect(stack.provider.rejections).toEqual([]));
afterAll(() => stack.stop());

describe("steering", () => {
  test("a message is read at the next step", async () => {
    const hold = gate();
    const job = script({ steps: [() => hold.pass().then(() => shell("true")), shell("true")] });
    const task = await stack.submit(job);
    await hold.reached;
    await task.send("Use metric units.");
    hold.open();
    await task.result();
    expect(job.exchanges[1].request.messages.at(-1)).toEqual({ role: "user", content: "Use metric units." });
  });

  test("a message reaches a running child, and then its parent", async () => {
    const hold = gate();
    const child = script({ steps: [() => hold.pass().then(() => shell("true"))] });
    const parent = script({ steps: [delegate(child)] });
    const task = await stack.submit(parent);
    await hold.reached;
    await task.send("Use metric units.");
    const key = { tenant: "default", thread: task.id, task: task.id, actor: "1" };
    await expect
      .poll(async () => JSON.stringify(await Array.fromAsync(stack.bus.journals.read(key))))
      .toContain("metric");
    hold.open();
    await task.result();
    expect([child.lastPrompt, parent.lastPrompt]).toEqual(Array(2).fill(expect.stringContaining("Use metric units.")));
  });

  test("a message that races the answer is either refused or answered", async () => {
    const race = async (delayMs) => {
      const hold = gate();
      const job = script({
        answer: ({ lastPrompt }) => hold.pass().then(() => (lastPrompt.includes("Also this") ? "Both." : "One.")),
      });
      const task = await stack.submit(job);
      await hold.reached;
      setTimeout(hold.open, Math.max(0, -delayMs));
      await new Promise((resolve) => setTimeout(resolve, Math.max(0, delayMs)));
      const sent = await task.send("Also this.").then(
        () => "accepted",
        ({ reason }) => reason,
      );
      return `${sent} ${await task.result()}`;
    };
    const outcomes = [];
    for (const delayMs of [-200, -8, -4, -2, 0, 1, 2, 3, 4, 6, 8, 12, 20]) outcomes.push(await race(delayMs));
    expect(outcomes).toContain("accepted Both.");
    expect(outcomes.filter((outcome) => outcome !== "accepted Both." && outcome !== "TASK_FINISHED One.")).toEqual([]);
  });
});

describe("questions and approvals", () => {
  test("a child's question surfaces on the task", async () => {
    const child = script({ steps: [call("ask_user", { question: "Which year?" })] });
    const task = await stack.submit(script({ steps: [delegate(child)] }));
    expect(await requestsOf(task)).toMatchObject([
      { kind: InputKind.INPUT_KIND_QUESTION, text: "Which year?", agentId: "1" },
    ]);
    expect((await task.get()).status.state).toBe(TaskState.TASK_STATE_INPUT_REQUIRED);
    await task.answer("2025");
    await task.result();
    expect(child.results).toEqual(["2025"]);
  });

  test("two children ask, all restarts, and answers in reverse order reach the right ones", async () => {
    const children = ["first", "second"].map((name) => script({ steps: [shell(`touch ${name} && echo ${name} ran`)] }));
    const task = await stack.submit(script({ steps: [atOnce(...children.map((child) => delegate(child)))] }), ALWAYS);
    const requests = (await requestsOf(task, 2)).toSorted((a, b) => a.agentId.localeCompare(b.agentId));
    expect(JSON.parse(requests[1].toolCall.arguments)).toEqual({ command: "touch second && echo second ran" });
    await stack.restart("gateway", "executor", "sandbox");
    await task.approve(requests[1].id);
    await task.deny(requests[0].id, "Not that one.");
    await task.result();
    expect(children.map(({ results }) => results[0].trim())).toEqual([
      "The user denied this, so nothing ran. Not that one.",
      "second ran",
    ]);
    expect((await Array.fromAsync(task.files())).map(({ path }) => path)).toEqual(["second"]);
  });

  test("an unattended task never waits", async () => {
    const job = script({ steps: [call("ask_user", { question: "Which?" }), shell("touch x")] });
    const task = await stack.submit(job, { ...ALWAYS, unattended: true });
    await task.result();
    expect(job.results).toEqual([expect.stringMatching(/own judgement/), expect.stringMatching(/Nothing ran/)]);
    const states = (await eventsOf(task, "statusChanged")).map(({ status }) => status.state);
    expect(states).not.toContain(TaskState.TASK_STATE_INPUT_REQUIRED);
  });
});

describe("budgets", () => {
  test("five looping children stop at the tree's cap, and go on when it is raised", async () => {
    const children = Array.from({ length: 5 }, looping);
    const calls = () => 1 + children.reduce((sum, { exchanges }) => sum + exchanges.length, 0);
    const task = await stack.submit(script({ steps: [atOnce(...children.map((child) => delegate(child)))] }), {
      limits: { maxSteps: 20 },
    });
    expect(await requestsOf(task)).toMatchObject([{ kind: InputKind.INPUT_KIND_BUDGET }]);
    await expect.poll(async () => (await stack.bus.slots().find(({ role }) => role === "executor")).used).toBe(0);
    expect(calls()).toBeGreaterThanOrEqual(20);
    expect(calls()).toBeLessThan(20 + 5);
    expect((await task.get()).status.inputRequests).toHaveLength(1);

    await task.setLimits({ maxSteps: 40 });
    await requestsOf(task, 2);
    await task.deny();
    expect((await task.wait()).status.reason).toBe("BUDGET_SPENT");
    expect(calls()).toBeGreaterThanOrEqual(40);
    expect(calls()).toBeLessThan(40 + 5);
  });

  test.each([
    [{ maxTokens: 5_000 }, ({ usage }) => (usage.inputTokens + usage.outputTokens) / 5_000],
    [{ maxCostUsd: 0.04 }, ({ usage }) => usage.costUsd / 0.04],
  ])("%o is passed by one call at most", async (limits, shareOf) => {
    const ended = await (await stack.submit(looping(), { model: "priced", limits, unattended: true })).wait();
    expect(ended.status.reason).toBe("BUDGET_SPENT");
    expect(shareOf(ended)).toBeGreaterThanOrEqual(1);
    expect(shareOf(ended)).toBeLessThan(1.35);
  });

  test("a time limit pauses the task after the call that passes it", async () => {
    const job = script({ steps: [shell("sleep 0.4"), shell("true")] });
    const task = await stack.submit(job, { limits: { maxTime: { nanos: 300e6 } } });
    await requestsOf(task);
    expect(job.exchanges.length).toBeLessThanOrEqual(1);
    await task.setLimits({ maxTime: { seconds: 600 } });
    expect(await task.result()).toBe("All done.");
  });

  test("a cost limit on a model of unknown price is refused, not ignored", async () => {
    const job = looping();
    expect((await (await stack.submit(job, { limits: { maxCostUsd: 1 } })).wait()).status.reason).toBe("PRICE_UNKNOWN");
    expect(job.exchanges).toEqual([]);
  });
});

describe("cancelling and following up", () => {
  test("a tree three levels deep makes no further model call, and its commands end", async () => {
    const hold = gate();
    const sleeper = script({ steps: [shell("sleep 6061")] });
    const thinker = script({ steps: [() => hold.pass().then(() => shell("true"))] });
    const middle = script({ steps: [atOnce(delegate(sleeper), delegate(thinker))] });
    const root = script({ steps: [delegate(script({ steps: [delegate(middle)] }))] });
    const task = await stack.submit(root, { agent: "planner" });
    await hold.reached;
    await expect.poll(() => runs("sleep 6061")).toBe(true);
    const calls = stack.provider.exchanges.length;

    expect((await task.cancel()).status.state).toBe(TaskState.TASK_STATE_CANCELED);
    await expect.poll(() => runs("sleep 6061")).toBe(false);
    // The held call has been given up too, since its agent no longer takes a slot.
    await expect
      .poll(() => stack.bus.slots().reduce((sum, { role, used }) => sum + (role === "sandbox" ? 0 : used), 0))
      .toBe(0);
    hold.open();
    expect(stack.provider.exchanges).toHaveLength(calls);
  });

  test("after a cancel during a command, a follow-up's history is whole", async () => {
    const first = await stack.submit(script({ steps: [shell("echo kept > a.txt"), shell("sleep 60")] }));
    await firstEvents(first, "toolCallStarted", 2);
    await first.cancel();
    const next = script({ steps: [shell("cat a.txt")] });
    await (await stack.submit(next, { continueTaskId: first.id })).result();
    expect(next.lastPrompt).toMatch(/sleep 60.*The task was stopped/s);
    expect(next.results[0].trim()).toBe("kept");
  });

  test("a follow-up starts warm, and leaves the earlier task as it was", async () => {
    const job = script({ steps: [shell("seq 1500; echo one > a.txt")] });
    const first = await stack.submit(job);
    const before = await first.wait();
    const next = script({ steps: [shell("echo two >> a.txt; cat a.txt")] });
    const second = await stack.submit(next, { continueTaskId: first.id });
    expect(await second.wait()).toMatchObject({ contextId: before.contextId, continuedTaskId: first.id, steps: 2 });
    const [last, [opening]] = [job.exchanges.at(-1), next.exchanges];
    expect(renderPrompt(opening.request).join("").startsWith(renderPrompt(last.request).join(""))).toBe(true);
    expect(opening.cached).toBeGreaterThan(last.tokens - 129);
    expect(next.results[0].trim()).toBe("one\ntwo");
    expect(await first.get()).toEqual(before);
  });

  test("a follow-up on another model says why it missed the cache", async () => {
    const first = await stack.submit(script({ steps: [shell("true")] }));
    await first.result();
    const second = await stack.submit(script(), { continueTaskId: first.id, model: "priced" });
    await second.result();
    const { steps } = await stack.client.tasks.explainTask({ taskId: second.id });
    expect(steps).toMatchObject([{ model: "priced", miss: { cause: "model_changed" } }]);
  });
});
