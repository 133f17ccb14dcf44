import { ApprovalPolicy } from "@cuebus/protocol/api";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { atOnce, call, delegate, firstEvents, shell, startStack } from "../support/index.ts";

let stack;
beforeAll(async () => {
  stack = await startStack({ sandbox: { timeoutSeconds: 45, maxTimeoutSeconds: 900 } });
});
afterEach(() => expect(stack.provider.rejections).toEqual([]));
afterAll(() => stack.stop());

const oneReply = (...steps) => stack.provider.job({ steps: [atOnce(...steps)] });
const resultsOf = ({ exchanges }) =>
  exchanges[1].request.messages.filter(({ role }) => role === "tool").map(({ content }) => content.trim());
const read = call("file_read", { path: "log" });
const ALWAYS = { approval: ApprovalPolicy.APPROVAL_POLICY_ALWAYS };

test("each call sees what those before it did, a failed one and a child too, and nothing of those after it", async () => {
  const child = stack.provider.job({ steps: [shell("echo c >> log")], answer: "Added." });
  const job = oneReply(
    shell("sleep 0.2; echo a > log; false"),
    read,
    shell("echo b >> log"),
    delegate(child),
    read,
    shell("rm log"),
  );
  await (await stack.submit(job)).result();
  expect(resultsOf(job)).toEqual(["[exit 1]", "a", "(no output)", "Added.", "a\nb\nc", "(no output)"]);
});

test("a person is asked in turn, and the order outlasts a takeover, a denial and a steer", async () => {
  const child = stack.provider.job({ answer: "Heard." });
  const job = oneReply(shell("echo a >> log"), shell("echo b >> log"), read, delegate(child));
  const task = await stack.submit(job, ALWAYS);
  const asked = async () => (await task.get()).status.inputRequests.map(({ id }) => id);
  await expect.poll(asked).toEqual(["1"]);
  await task.approve("1");
  await expect.poll(asked).toEqual(["1-2"]);
  await stack.restart("executor");
  await task.send("Use metric units.");
  const root = { tenant: "default", thread: task.id, task: task.id, actor: "root" };
  await expect
    .poll(async () => JSON.stringify(await Array.fromAsync(stack.bus.journals.read(root))))
    .toContain("metric");
  await task.deny("1-2");
  await task.result();
  expect(resultsOf(job)).toEqual(["(no output)", "The user denied this, so nothing ran.", "a", "Heard."]);
  expect(child.lastPrompt).toContain("Use metric units.");
});

test("a command waits for a question before it, and for one that was refused a host", async () => {
  const job = oneReply(call("ask_user", { question: "Go?" }), shell("curl -s http://unlisted.test"), shell("touch x"));
  const task = await stack.submit(job);
  for (const id of ["1", "1-2-need-1"]) {
    await expect.poll(async () => (await task.get()).status.inputRequests.map((request) => request.id)).toEqual([id]);
    expect(await Array.fromAsync(task.files())).toEqual([]);
    await task.deny(id);
  }
  await task.result();
  expect(await Array.fromAsync(task.files())).toMatchObject([{ path: "x" }]);
});

test("a spent time limit holds back the next command of a reply, until it is raised", async () => {
  const job = oneReply(call("ask_user", { question: "Go?" }), shell("echo a >> log"), read);
  const task = await stack.submit(job);
  const asked = async () => (await task.get()).status.inputRequests.map(({ id }) => id);
  await expect.poll(asked).toEqual(["1"]);
  await task.setLimits({ maxTime: { nanos: 1e6 } });
  await task.answer("Yes.", "1");
  await expect.poll(asked).toEqual(["budget-1"]);
  expect(await Array.fromAsync(task.files())).toEqual([]);
  await task.setLimits({ maxTime: { seconds: 600 } });
  await task.result();
  expect(resultsOf(job)).toEqual(["Yes.", "(no output)", "a"]);
});

test("a cancel runs none of the calls that wait, and a follow-up is told so", async () => {
  const task = await stack.submit(oneReply(shell("sleep 600"), shell("touch x")));
  await firstEvents(task, "toolCallStarted");
  await task.cancel();
  const next = stack.provider.job({});
  const followUp = await stack.submit(next, { continueTaskId: task.id });
  await followUp.result();
  expect(next.lastPrompt).toMatch(/stopped during this call.*stopped before this call ran/s);
  expect(await Array.fromAsync(followUp.files())).toEqual([]);
});

test("the description gives this deployment's timeouts, and a small context gets a smaller page", async () => {
  const job = oneReply(call("shell", { command: "seq 30000", max_output_chars: 1e30 }));
  await (await stack.submit(job, { contextLimit: 12_000 })).result();
  expect(job.exchanges[0].request.tools[0].function.description).toContain("45 s by default, 900 at most");
  expect(resultsOf(job)[0].length).toBeGreaterThan(8_000);
  expect(resultsOf(job)[0].length).toBeLessThan(17_000);
});
