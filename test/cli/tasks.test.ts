import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { atOnce, call, delegate, gate, requestsOf, type Stack, shell, startStack } from "../support/index.ts";
import { folderWith, jsonLines, runHere, startHere } from "./helpers.ts";

let stack: Stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());

const env = () => ({ CUEBUS_URL: stack.address, CUEBUS_API_KEY: stack.apiKey, CUEBUS_HOME: "/nonexistent" });
const cuebus = (...args: string[]) => runHere(args, env());
const json = async (...args: string[]) => jsonLines((await cuebus(...args, "--json")).stdout);
const idIn = ({ stderr }) => /^Task (\S+)/.exec(stderr)?.[1] ?? "";

describe("run", () => {
  test("prints the answer alone, shows the steps apart, and never calls an unknown cost zero", async () => {
    const folder = folderWith({ "a.log": "one\ntwo\n" });
    const job = stack.provider.job({ steps: [shell("wc -l a.log")], answer: (job) => `Counted ${job.results[0]}` });
    const { status, stdout, stderr } = await cuebus("run", "--file", join(folder, "a.log"), job.prompt);
    expect([status, stdout]).toEqual([0, "Counted 2 a.log\n"]);
    expect(stderr).toContain("1. shell wc -l a.log\n   │ 2 a.log\n");
    expect(stderr).toMatch(/2 steps · tokens in [\d,]+, out \d+ · cache share \d+% · cost unknown\n$/);
    expect(stderr).not.toContain("Counted");
  });

  test("takes every task flag, and gives protobuf's JSON form", async () => {
    const folder = folderWith({
      "rules.md": "\uFEFFBe brief.\r\nUse metres.\r\n",
      "schema.json": '{"type":"integer"}',
    });
    const job = stack.provider.job({ result: 42 });
    const flags = `--instructions ${folder}/rules.md --schema ${folder}/schema.json --agent planner --model other
      --max-steps 9 --max-tokens 5000000000 --max-time 1h30m --approve never --allow pets.list,shop --allow-host a.example
      --unattended --compaction threshold --context-limit 20000 --user ann --metadata k=v=w --no-review`;
    const [task, ...more] = await json("run", ...flags.split(/\s+/), job.prompt);
    expect(more).toEqual([]);
    expect(task.status.state).toBe("TASK_STATE_COMPLETED");
    expect(task.metadata).toEqual({ k: "v=w" });
    expect(task.config).toEqual({
      agent: "planner",
      model: "other",
      instructions: "Be brief.\nUse metres.",
      outputSchema: { type: "integer" },
      limits: { maxSteps: 9, maxTokens: "5000000000", maxTime: "5400s" },
      approval: "APPROVAL_POLICY_NEVER",
      allow: ["pets.list", "shop"],
      allowHosts: ["a.example"],
      unattended: true,
      compaction: "COMPACTION_POLICY_THRESHOLD",
      contextLimit: 20000,
      user: "ann",
      review: false,
    });
    expect((await cuebus("watch", "-q", task.id)).stdout).toBe("42\n");
  });

  test("lets no escape sequence through, in progress, answers, lists or JSON", async () => {
    const hostile = "\x1b]0;title\x07\x1b[2J\u009b31m\rover\u202e";
    const job = stack.provider.job({
      goal: hostile,
      steps: [shell(`echo '${hostile}'; touch '${hostile}'`)],
      answer: hostile,
    });
    const ran = await cuebus("run", job.prompt);
    expect(ran.stdout).toBe("\\x1b]0;title\\x07\\x1b[2J\\x9b31m\\x0dover\\u202e\n");
    const id = idIn(ran);
    for (const args of [["get", id], ["list"], ["files", id], ["watch", id], ["watch", id, "--json"]]) {
      const { stdout, stderr } = await cuebus(...args);
      expect(stdout + stderr).toMatch(/title/);
      expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
    }
    expect((await json("get", id))[0].status.message.parts[0].text).toBe(hostile);
  });

  test("prints an answer of megabytes whole", async () => {
    const answer = "é".repeat(700_000);
    const { stdout } = await cuebus("run", "-q", stack.provider.job({ answer }).prompt);
    expect(stdout === `${answer}\n`).toBe(true);
  });

  test("exits with 1 and says why when the task fails", async () => {
    const job = stack.provider.job({});
    stack.provider.options.fault = (_, place) =>
      place.job === job ? { status: 401, code: "invalid_api_key" } : undefined;
    const { status, stdout, stderr } = await cuebus("run", job.prompt);
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/The task failed: .*OPENAI_API_KEY/);
  });

  test("follows a task up, with its files", async () => {
    const first = await cuebus("run", stack.provider.job({ steps: [shell("echo kept > f")] }).prompt);
    const job = stack.provider.job({ steps: [shell("cat f")], answer: (job) => job.results[0] });
    expect((await cuebus("run", "--continue", idIn(first), job.prompt)).stdout).toBe("kept\n");
  });
});

describe("a person with no terminal", () => {
  test("gets status 3, the whole request, and a command that answers it", async () => {
    const job = stack.provider.job({ steps: [shell(`echo ${"x".repeat(500)}\necho last`)] });
    const ran = await cuebus("run", "--approve", "always", job.prompt);
    expect([ran.status, ran.stdout]).toEqual([3, ""]);
    expect(ran.stderr).toContain(`┃     echo ${"x".repeat(500)}\n┃     echo last\n`);
    const advice = /cuebus (answer \S+ --request \S+ --approve)/.exec(ran.stderr)?.[1] ?? "";
    expect((await cuebus(...advice.split(" "))).status).toBe(0);
    expect(await cuebus("watch", idIn(ran))).toMatchObject({ status: 0, stdout: "All done.\n" });
    expect(job.results[0]).toContain("last");
  });

  test("names the request when several are open, and watch waits meanwhile", async () => {
    const [one, two] = ["Which file?", "Which day?"].map((question) =>
      stack.provider.job({ steps: [call("ask_user", { question })] }),
    );
    const id = (
      await cuebus("submit", stack.provider.job({ steps: [atOnce(delegate(one), delegate(two))] }).prompt)
    ).stdout.trim();
    const watch = startHere(["watch", id], env());
    const requests = await requestsOf(stack.client.task(id), 2);
    const idOf = (text) => requests.find((request) => request.text === text)?.id ?? "";
    await expect.poll(() => watch.printed.stderr.match(/Answer with/g)).toHaveLength(2);
    expect((await cuebus("get", id)).stdout).toMatch(/input-required[\s\S]*┃ Which day\?/);
    await expect.poll(async () => (await cuebus("requests")).stdout).toMatch(`${id}  ${idOf("Which day?")}`);
    const listed = await Promise.all([id, ""].map((ids) => cuebus("list", "--id", ids)));
    expect(listed.map(({ stdout }) => stdout.includes(id))).toEqual([true, false]);
    expect((await cuebus("answer", id, "Monday")).status).not.toBe(0);
    await cuebus("answer", id, "--request", idOf("Which day?"), "Monday", "next");
    await cuebus("answer", id, "--request", idOf("Which file?"), "--deny", "none of them");
    expect((await watch.done).status).toBe(0);
    expect([one.results[0], two.results[0]]).toEqual([expect.stringContaining("none of them"), "Monday next"]);
  });

  test("raises a spent budget", async () => {
    const ran = await cuebus(
      "run",
      "--max-steps",
      "1",
      stack.provider.job({ steps: [shell("true"), shell("true")] }).prompt,
    );
    expect(ran.status).toBe(3);
    expect((await cuebus("limit", idIn(ran), "--max-steps", "5")).stderr).toBe("Limits: 5 steps\n");
    expect((await cuebus("watch", idIn(ran))).status).toBe(0);
  });
});

test("send steers a task, cancel ends one, and delete removes it", async () => {
  const [first, second] = [gate(), gate()];
  const job = stack.provider.job({
    steps: [() => first.pass().then(() => shell("true")), () => second.pass().then(() => shell("true"))],
  });
  const id = (await cuebus("submit", job.prompt)).stdout.trim();
  await first.reached;
  await cuebus("send", id, "Mind", "the gap.");
  first.open();
  await second.reached;
  expect(job.lastPrompt).toContain("Mind the gap.");
  expect((await cuebus("delete", id)).status).toBe(1);
  expect((await cuebus("cancel", id)).stdout).toBe("canceled\n");
  second.open();
  expect(await cuebus("watch", id)).toMatchObject({ status: 1, stderr: expect.stringContaining("was canceled") });
  expect((await cuebus("delete", id)).status).toBe(0);
  expect(await cuebus("get", id)).toMatchObject({ status: 1, stderr: expect.stringContaining(id) });
});

test("watch goes on after a cursor, list filters, and explain has a row for each step", async () => {
  const job = stack.provider.job({ goal: "Sort the parcels.", steps: [shell("true"), shell("true")] });
  const [{ id }] = await json("run", "--metadata", "team=post", job.prompt);
  const events = await json("watch", id);
  expect(await json("watch", id, "--after", events[2].cursor)).toEqual(events.slice(3));
  expect(
    (await json("list", "--metadata", "team=post", "--state", "completed", "--since", "1h")).map((task) => task.id),
  ).toEqual([id]);
  expect(await json("list", "--search", "parcels", "--state", "failed")).toEqual([]);
  expect(await json("list", "--limit", "1")).toHaveLength(1);

  const rows = (await cuebus("explain", id)).stdout.split("\n").filter((line) => /^ +\d /.test(line));
  const figures = rows.map((row) =>
    row
      .trim()
      .split(/ +/, 3)
      .map((cell) => Number(cell.replace(",", ""))),
  );
  expect(figures).toEqual(job.exchanges.map(({ tokens, cached }, index) => [index + 1, tokens, cached]));
  expect(rows[0]).toContain("first_request");
});

describe("files", () => {
  test("go in with their modes and without node_modules, and what changed comes out", async () => {
    const folder = folderWith({ "in/same": "1\n", "in/edit": "a\n", "in/gone": "x", "in/node_modules/big": "x" });
    symlinkSync("same", join(folder, "in/link"));
    const script =
      "ls; echo b >> edit; rm gone; mkdir d; printf '\\1\\0' > d/tool; chmod 755 d/tool; echo n > ../notes/n";
    const job = stack.provider.job({ steps: [shell(script)] });
    const ran = await cuebus("run", "--file", `${folder}/in/.`, "--out", `${folder}/out`, job.prompt);
    expect(job.results[0]?.trim().split("\n")).toEqual(["edit", "gone", "link", "same"]);
    expect(ran.stderr).toMatch(/Not sent.*node_modules/);
    expect(readFileSync(`${folder}/out/edit`, "utf8")).toBe("a\nb\n");
    expect(statSync(`${folder}/out/d/tool`).mode & 0o100).toBe(0o100);
    expect(existsSync(`${folder}/out/same`)).toBe(false);

    const id = /Task (\S+)/.exec(ran.stderr)?.[1] ?? "";
    expect((await cuebus("files", id, "--changed")).stdout).toMatch(
      /added +2 +d\/tool\nmodified +4 +edit\ndeleted +\d* +gone\n$/,
    );
    expect((await cuebus("files", id, "./d/tool")).stdout).toBe("\x01\x00");
    expect((await cuebus("files", id, "d")).stdout).toMatch(/^CHANGE/);
    expect((await cuebus("files", id, "../notes/n")).stdout).toBe("n\n");
    expect((await cuebus("files", id, "edit", "--diff")).stdout).toContain(" a\n+b\n");
    expect((await cuebus("files", id, "nothing")).status).toBe(1);
    expect((await cuebus("apply", id, `${folder}/in/same`)).stderr).toContain("in/same is not a folder.");
  });

  test("are never saved through a link, and no link that leads out is made", async () => {
    const folder = folderWith({ "elsewhere/mine": "mine", "out/keep": "" });
    symlinkSync("../elsewhere/mine", join(folder, "out/a"));
    symlinkSync("../elsewhere", join(folder, "out/z"));
    const script = "echo new > a; ln -s ../elsewhere/mine b; ln -s a c; mkdir z; echo new > z/mine";
    const ran = await cuebus("run", "--out", `${folder}/out`, stack.provider.job({ steps: [shell(script)] }).prompt);
    expect(ran).toMatchObject({ status: 1, stdout: "All done.\n", stderr: expect.stringContaining("z: it is a link") });
    expect(readdirSync(`${folder}/out`)).toEqual(["a", "keep", "z"]);
    unlinkSync(`${folder}/out/z`);
    expect((await cuebus("apply", idIn(ran), `${folder}/out`)).status).toBe(0);
    expect(readFileSync(`${folder}/elsewhere/mine`, "utf8")).toBe("mine");
    expect(readFileSync(`${folder}/out/c`, "utf8")).toBe("new\n");
    expect(lstatSync(`${folder}/out/b`, { throwIfNoEntry: false })).toBeUndefined();
  });
});

test.each([
  ['{\n  // Only a count\n  "type": "integer"\n}', "line 2"],
  ["{“type”: “integer”}", "line 1"],
  ['{"type": "whole number"}', "not a valid JSON Schema"],
])("the schema %j is refused, and never taken for a looser one", async (schema, cause) => {
  const ran = await cuebus("submit", "--schema", `${folderWith({ schema })}/schema`, "x");
  expect(ran).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
});

test.each([
  [["run", " "], 2, "The task is empty."],
  [["run"], 2, "missing required argument"],
  [["run", "--file", "/nonexistent/a.log", "x"], 1, "Cannot read /nonexistent/a.log: no such file or directory."],
  [["run", "--file", "/dev/null", "x"], 1, "/dev/null is neither a file nor a folder."],
  [["run", "--instructions", "/dev/zero", "x"], 1, "larger than 30 MB"],
  [["run", "--schema", "/dev/null", "x"], 2, "must hold a JSON Schema"],
  [["run", "--max-steps", "1,000", "x"], 2, "digits alone"],
  [["run", "--max-cost", "1,5", "x"], 2, "US dollars"],
  [["run", "--max-time", "soon", "x"], 2, "Give a duration"],
  [["run", "--approve", "maybe", "x"], 2, "never, writes, always"],
  [["run", "--continue", "0123456789abcdef", "x"], 1, "0123456789abcdef"],
  [["answer", "0123456789abcdef"], 2, "Give --approve, --deny"],
  [["list", "--api-key", "wrong-key-123"], 1, "key"],
  [["list", "--url", "nowhere"], 2, "HOST:PORT"],
  [["rnu"], 2, "Did you mean run?"],
])("%j exits with %i and names the cause", async (args, status, cause) => {
  const before = (await json("list")).length;
  const ran = await cuebus(...args);
  expect(ran).toMatchObject({ status, stdout: "", stderr: expect.stringContaining(cause) });
  expect(ran.stderr).not.toMatch(/\n +at |wrong-key-123/);
  expect(await json("list")).toHaveLength(before);
});
