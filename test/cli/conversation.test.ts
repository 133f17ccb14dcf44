import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { atOnce, call, gate, type Stack, shell, startStack } from "../support/index.ts";
import { folderWith, runHere, startOnTerminal } from "./helpers.ts";

let stack: Stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());

const env = () => ({ CUEBUS_URL: stack.address, CUEBUS_API_KEY: stack.apiKey, CUEBUS_HOME: "/nonexistent" });

async function converse(folder: string, ...flags: string[]) {
  const terminal = startOnTerminal(["--no-review", ...flags], env(), folder);
  await terminal.shows("> ");
  return terminal;
}

test("each line follows up the last, a line meanwhile steers, and Ctrl-C stops only the turn", async () => {
  const folder = folderWith({ "a.txt": "one\n" });
  const terminal = await converse(folder);
  const held = gate();
  const edit = () => held.pass().then(() => call("file_edit", { path: "a.txt", old: "one", new: "two" }));
  const first = stack.provider.job({ steps: [edit], answer: "Edited it." });
  terminal.type(`${first.prompt}\r`);
  await held.reached;
  terminal.type("Mind the tabs.\r/cost\r");
  await terminal.shows("In all, 1 turn");
  held.open();
  await terminal.shows("1 file to /diff and /apply");
  expect(first.lastPrompt).toContain("Mind the tabs.");
  terminal.type("/diff\r");
  await terminal.shows("-one\r\n+two");
  expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe("one\n");
  terminal.type("/apply\r/diff\r");
  await terminal.shows("All changes have been applied.");
  expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe("two\n");

  const endless = stack.provider.job({ steps: [shell("sleep 600")] });
  terminal.type(`${endless.prompt}\r`);
  await terminal.shows("shell sleep 600");
  // The next line comes while the turn is still being stopped.
  const third = stack.provider.job({ steps: [shell("cat a.txt | tee b.txt")], answer: "Copied." });
  terminal.type(`\x03\x1b[200~${third.prompt}\r\tindented\r/exit\r\x1b[201~ Thanks.\r`);
  await terminal.shows("The turn was stopped.");
  await terminal.shows("Copied.");
  expect(third.lastPrompt).toContain("Edited it.");
  expect(JSON.stringify(third.exchanges[0]?.request)).toContain(`${third.prompt}\\n\\tindented\\n/exit\\n Thanks.`);
  expect(third.results[0]?.trim()).toMatch(/^two/);
  terminal.type("/cost\r");
  await terminal.shows("In all, 3 turns: 5 steps");

  terminal.type("\x04");
  expect(await terminal.exited).toBe(0);
  const id = /Go on with: cuebus --continue (\S+)/.exec(terminal.text)?.[1] ?? "";
  expect(terminal.text).toMatch(new RegExp(`Not applied[^]*cuebus apply ${id}`));
  const again = await converse(folder, "--continue", id);
  again.type("/apply\r/exit\r");
  expect(await again.exited).toBe(0);
  expect(readFileSync(join(folder, "b.txt"), "utf8")).toBe("two\n");
  expect(again.text).not.toContain("Not applied");
});

test("a host is allowed and a memory accepted without leaving, and both hold in later turns", async () => {
  const terminal = await converse(folderWith({ "a.txt": "" }), "--allow-host", "first.test");
  const held = gate();
  const propose = () => held.pass().then(() => call("propose_memory", { text: "Use tabs.", quote: "" }));
  terminal.type("/allow https://early.test\r/allow early.test\r");
  await terminal.shows("no scheme or path");
  await terminal.shows("from the next turn on");
  terminal.type(`${stack.provider.job({ steps: [propose] }).prompt}\r`);
  await held.reached;
  terminal.type("/allow during.test\r");
  await terminal.shows("Now allowed: during.test");
  held.open();
  await terminal.shows("Decide with /accept");
  const next = stack.provider.job({ answer: "Went on." });
  terminal.type(`/accept\r${next.prompt}\r`);
  await terminal.shows("Went on.");
  expect(next.lastPrompt).toContain("first.test, early.test, during.test");
  expect(next.lastPrompt).toContain("- Use tabs.");
  terminal.type("\x04");
  await terminal.exited;
});

test("it keeps count of what is unapplied or was applied elsewhere, and says how to get past a conflict", async () => {
  const folder = folderWith({ "a.txt": "one\n" });
  const terminal = await converse(folder);
  terminal.type(`${stack.provider.job({ steps: [shell("echo two > a.txt")] }).prompt}\r`);
  await terminal.shows("1 file to /diff");
  writeFileSync(join(folder, "mine.txt"), "mine\n");
  const second = stack.provider.job({ steps: [shell("cat a.txt mine.txt")] });
  terminal.type(`${second.prompt}\r`);
  await terminal.shows("1 file to /diff");
  expect(second.results[0]).toContain("two\nmine");
  writeFileSync(join(folder, "a.txt"), "three\n");
  terminal.type("/Apply\r/apply a.txt\r/apply\r");
  await terminal.shows("There is no /Apply.");
  await terminal.shows("/apply takes nothing after it.");
  await terminal.shows('Tell the agent "Resolve the conflicts.", and then give /apply again.');
  expect(terminal.text).not.toMatch(/cuebus (run|apply)/);
  writeFileSync(join(folder, "a.txt"), "one\n");
  terminal.type("\x04");
  await terminal.shows("Not applied: 1 file.");
  await terminal.exited;

  expect((await runHere(["apply", "last", folder], env())).status).toBe(0);
  const again = await converse(folder, "--continue", "last");
  again.type("/diff\r");
  await again.shows("All changes have been applied.");
});

test("it asks within a turn, takes no half-typed line for an answer, and outlives a failed turn", async () => {
  const terminal = await converse(folderWith({ "a.txt": "" }), "--approve", "always");
  const held = gate();
  const steps = [call("ask_user", { question: "Which day?" }), () => held.pass().then(() => shell("echo ran"))];
  const asking = stack.provider.job({ steps, answer: "Asked." });
  terminal.type(`${asking.prompt}\r`);
  await terminal.shows("Your answer: ");
  terminal.type("Monday\r");
  await held.reached;
  terminal.type("yes");
  await terminal.shows("> yes");
  held.open();
  await terminal.shows("command: echo ran");
  terminal.type("\r");
  await terminal.shows("Approve?");
  terminal.type("no need to run it\r");
  await terminal.shows("Asked.");
  expect(asking.results).toEqual(["Monday", expect.stringMatching(/denied.*no need to run it/)]);

  const failing = stack.provider.job({});
  const refusal = gate();
  stack.provider.options.fault = (_request, { job }) =>
    job === failing ? refusal.pass().then(() => ({ status: 400, code: "no_good" })) : undefined;
  const crossing = stack.provider.job({ answer: "Not lost." });
  terminal.type(`${failing.prompt}\r`);
  await refusal.reached;
  terminal.type(`${crossing.prompt}\r/cost\r`);
  await terminal.shows("In all");
  refusal.open();
  await terminal.shows("The turn failed");
  await terminal.shows("Not lost.");
  terminal.type("\x03");
  await terminal.shows("Ctrl-C again, or");
  terminal.type("\x03");
  expect(await terminal.exited).toBe(130);
  expect(terminal.text).toContain("Go on with: cuebus --continue");
});

test("a pause is told once and asked in place, and a no begins no further turn", async () => {
  const terminal = await converse(folderWith(), "--max-steps", "7");
  const looping = stack.provider.job({ steps: Array(20).fill(call("glob", { pattern: "*" })) });
  terminal.type(`${looping.prompt}\r`);
  await terminal.shows("Let it go on?");
  terminal.type("y\r");
  await terminal.shows("Allow as much again?");
  expect(terminal.text.match(/made the same call|budget is spent/g)).toEqual(["made the same call", "budget is spent"]);
  terminal.type("Hurry up.\r/cost\r");
  await terminal.shows("In all");
  terminal.type("n\r");
  await terminal.shows("has not acted on what you typed");
  terminal.type("/cost\r");
  await terminal.shows("In all, 1 turn: 7 steps");

  const paused = stack.provider.job({ steps: Array(2).fill(call("glob", { pattern: "*" })) });
  const timesTold = ({ stderr }) => stderr.match(/budget is spent/g).length;
  const first = await runHere(["run", "--no-review", "--max-steps", "1", paused.prompt], env());
  expect([first.status, timesTold(first)]).toEqual([3, 1]);
  await runHere(["limit", "last", "--max-steps", "none"], env());
  expect(timesTold(await runHere(["watch", "last"], env()))).toBe(1);
});

test("progress labels parallel results, and shows an edit's diff and a command's last lines", async () => {
  const edit = call("file_edit", { path: "a.py", old: "def f():\n    return 1\n", new: "def f():\n    return 2\n" });
  const steps = [atOnce(shell("seq 20"), shell("printf 'def f():\\n    return 1\\n' | tee a.py")), edit];
  const { stderr } = await runHere(["run", "--no-review", stack.provider.job({ steps }).prompt], env());
  expect(stderr).toContain("   ┌ shell seq 20\n   │ … 15 earlier lines\n   │ 16\n   │ 17\n   │ 18\n   │ 19\n   │ 20\n");
  expect(stderr).toContain("tee a.py\n   │ def f():\n   │     return 1\n");
  expect(stderr).toContain("2. file_edit a.py\n   │   def f():\n   │ -     return 1\n   │ +     return 2\n");
});

test("with no terminal there is the help, which reaches every nested command", async () => {
  expect(await runHere([], env())).toMatchObject({ status: 2, stderr: expect.stringMatching(/^Usage: cuebus \[/) });
  expect(await runHere(["chat"], env())).toMatchObject({ status: 2, stderr: expect.stringContaining("a terminal") });
  for (const names of ["api add", "memory list", "feedback export", "keys", "run"]) {
    const shown = await runHere(["help", ...names.split(" ")], { CUEBUS_SLOTS: "wrong" });
    expect(shown).toMatchObject({ status: 0, stdout: expect.stringMatching(`^Usage: cuebus ${names} `) });
  }
  expect(await runHere(["help", "api", "ad"], {})).toMatchObject({
    status: 2,
    stderr: expect.stringMatching("api ad"),
  });
});
