import { readdirSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { call, gate, requestsOf, type Stack, shell, startStack } from "../support/index.ts";
import { folderWith, run, startOnTerminal } from "./helpers.ts";

let stack: Stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());

const env = () => ({ CUEBUS_URL: stack.address, CUEBUS_API_KEY: stack.apiKey, CUEBUS_HOME: "/nonexistent" });
const idOn = (terminal) => /Task (\w+)/.exec(terminal.text)?.[1] ?? "";

test("run shows what is happening, asks, takes an answer from elsewhere, and lets no escape sequence through", async () => {
  const held = gate();
  const hostile = "printf '\x1b]0;title\x07\x1b[2J'";
  const question = () => held.pass().then(() => call("ask_user", { question: "Which\x1b[2J day?" }));
  const job = stack.provider.job({ steps: [question, shell(hostile), shell("rm -r data"), shell("echo third")] });
  const terminal = startOnTerminal(["run", "--approve", "always", job.prompt], env());
  await terminal.shows("step 1: waiting for scripted");
  held.open();

  await terminal.shows("Your answer: ");
  terminal.type("Mondax\x7fy\r");
  await terminal.shows("command: printf '\\x1b]0;title\\x07\\x1b[2J'");
  await terminal.shows("Approve?");
  terminal.type("\r");
  await terminal.shows("Approve?");
  terminal.type("y\r");
  await terminal.shows("command: rm -r data");
  await terminal.shows("Approve?");
  terminal.type("n, keep the data\r");
  await terminal.shows("command: echo third");
  await terminal.shows("Approve?");
  await stack.client.task(idOn(terminal)).approve();

  expect(await terminal.exited).toBe(0);
  expect(job.results).toEqual([
    "Monday",
    expect.stringContaining("title"),
    expect.stringContaining("keep the data"),
    expect.stringContaining("third"),
  ]);
  expect(terminal.text).toMatch(/All done\.\s+5 steps · tokens in [\d,]+, out \d+ · cache share \d+% · cost unknown/);
  for (const sequence of ["\x1b]", "\x07", "\x1b[2J"]) expect(terminal.raw).not.toContain(sequence);
});

test("Ctrl-C at a question leaves it open and says how to go on", async () => {
  const job = stack.provider.job({ steps: [call("ask_user", { question: "Which day?" })] });
  const terminal = startOnTerminal(["run", job.prompt], env());
  await terminal.shows("Your answer: ");
  terminal.type("Mon\x03");
  expect(await terminal.exited).toBe(130);
  const task = stack.client.task(idOn(terminal));
  expect(terminal.text).toContain(`cuebus watch ${task.id}`);
  await task.answer("Friday", (await requestsOf(task))[0].id);
  expect(await task.result()).toBe("All done.");
  expect(job.results[0]).toBe("Friday");
});

test("the demo needs no settings, shows a plan, a compaction and an approval, and keeps nothing", async () => {
  const TMPDIR = folderWith();
  const { status, stdout, stderr } = await run(["demo"], { TMPDIR, CUEBUS_HOME: `${TMPDIR}/home` });
  expect(stderr).toContain("The model's replies are scripted");
  expect(stderr).toMatch(
    /\[executor 2-3\] Started[\s\S]*Done[\s\S]*Compacted[\s\S]*approves it itself[\s\S]*status: 200/,
  );
  expect(stdout).toMatch(/21 requests to \/api\/checkout[\s\S]*The status page has the report/);
  expect([status, readdirSync(TMPDIR)]).toEqual([0, []]);
});

test("on a terminal the demo asks, takes no for an answer, and keeps its console open", async () => {
  const terminal = startOnTerminal(["demo", "--pace", "1ms"], { CUEBUS_HOME: "/nonexistent" });
  await terminal.shows("Approve?");
  terminal.type("n\r");
  await terminal.shows("Press Enter");
  expect(terminal.text).toContain("The report was not posted.");
  const [, origin, taskId, key] = /(http:\S+)\/#\/tasks\/(\w+)\?key=(\w+)/.exec(terminal.text) ?? [];
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const got = await fetch(`${origin}/cuebus.v1.TaskService/GetTask`, {
    method: "POST",
    headers,
    body: JSON.stringify({ taskId }),
  });
  expect((await got.json()).task.status.state).toBe("TASK_STATE_COMPLETED");
  terminal.type("\r");
  expect(await terminal.exited).toBe(0);
});
