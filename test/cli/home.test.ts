// The stack that commands start for themselves, with real processes.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { startModelServer } from "@cuebus/models/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { gate, type Provider, shell, startProvider } from "../support/index.ts";
import { folderWith, processesOf, run, runHere, start, startHere } from "./helpers.ts";

let provider: Provider;
beforeAll(async () => {
  provider = await startProvider();
});
afterAll(() => provider.close());

const newEnv = (home = folderWith()) => ({
  ...provider.env,
  CUEBUS_HOME: home,
  CUEBUS_LEASE: "2s",
  CUEBUS_REVIEW: "no",
});
/** A job whose second step waits for the test. */
function heldJob(answer = "All done.") {
  const held = gate();
  const steps = [shell("echo once >> runs"), () => held.pass().then(() => shell("cat runs"))];
  return { held, job: provider.job({ steps, answer }) };
}

test("two runs share one stack, other settings are refused meanwhile, and nothing is left", async () => {
  // Longer than a socket's path may be.
  const env = newEnv(join(folderWith(), "a home with spaces", "x".repeat(100)));
  const [first, second] = [heldJob("First."), heldJob("Second.")];
  const runs = [first, second].map(({ job }) => start(["run", job.prompt], env));
  await Promise.all([first.held.reached, second.held.reached]);
  expect(processesOf(env.CUEBUS_HOME).filter((line) => line.includes("daemon.ts"))).toHaveLength(1);
  // After a `statSync` of a socket, Node's next `require` follows no links, and so misses pnpm's packages.
  expect((await stat(join(env.CUEBUS_HOME, "stack.sock"))).mode & 0o077).toBe(0);

  const other = await runHere(["run", "x"], { ...env, OPENAI_API_KEY: "sk-another-key" });
  expect(other).toMatchObject({ status: 1, stderr: expect.stringContaining("other settings: OPENAI_API_KEY.") });
  const { CUEBUS_HOME } = env;
  expect((await runHere(["run", "x"], { CUEBUS_HOME })).stderr).toContain("OPENAI_BASE_URL (not set here)");
  expect((await runHere(["list", "--json"], { CUEBUS_HOME })).stdout.trim().split("\n")).toHaveLength(2);

  for (const [index, { held }] of [first, second].entries()) {
    held.open();
    expect(await runs[index].exited).toBe(0);
  }
  expect(runs.map(({ stdout }) => stdout)).toEqual(["First.\n", "Second.\n"]);
  expect(processesOf(CUEBUS_HOME)).toEqual([]);
  expect(readFileSync(join(CUEBUS_HOME, "stack.log"), "utf8")).not.toMatch(/"level":[456]0|sk-scripted/);
});

test("a queued task survives Ctrl-C, a killed command and a killed stack, and runs nothing twice", async () => {
  const env = newEnv();
  const { held, job } = heldJob();
  const submitted = await runHere(["submit", job.prompt], env);
  const id = submitted.stdout.trim();
  expect(submitted.stderr).toContain("queued");
  expect(job.exchanges).toEqual([]);
  const asked = (times: number) => expect.poll(() => job.exchanges.length, { timeout: 60_000 }).toBe(1 + times);

  const interrupted = start(["watch", id], env);
  await asked(1);
  await interrupted.kill("SIGINT");
  expect(await interrupted.exited).toBe(130);
  expect(interrupted.stderr).toContain(`Resume it with "cuebus watch ${id}"`);
  expect(processesOf(env.CUEBUS_HOME)).toEqual([]);

  const killed = start(["watch", id], env);
  await asked(2);
  await killed.kill("SIGKILL");
  await expect.poll(() => processesOf(env.CUEBUS_HOME)).toEqual([]);

  const orphaned = startHere(["watch", id], env);
  await asked(3);
  process.kill(
    Number.parseInt(processesOf(env.CUEBUS_HOME).find((line) => line.includes("daemon.ts")) ?? "", 10),
    "SIGKILL",
  );
  expect(await orphaned.done).toMatchObject({ status: 1, stderr: expect.stringContaining("ended unexpectedly") });

  held.open();
  const resumed = await runHere(["watch", id], env);
  expect(resumed, resumed.stderr).toMatchObject({ status: 0, stdout: "All done.\n" });
  expect(job.results[1]?.trim()).toBe("once");
  expect(new Set(job.exchanges.slice(1, 5).map(({ request }) => JSON.stringify(request))).size).toBe(1);
});

test("a pipe that is given as a file is refused by its name", async () => {
  const pipe = join(folderWith(), "pipe");
  execFileSync("mkfifo", [pipe]);
  const refused = await run(["submit", "--file", pipe, "x"], newEnv());
  expect(refused).toMatchObject({ status: 1, stderr: `${pipe} is neither a file nor a folder.\n` });
});

test("wrong provider settings are told before a task is made, and a provider that is gone fails it", async () => {
  const gone = await startProvider();
  await gone.close();
  const env = { ...newEnv(), OPENAI_BASE_URL: gone.url };
  // It keeps one stack up for the commands below.
  const keeper = startHere(["events"], env);
  try {
    const nameless = await runHere(["run", "x"], { ...env, CUEBUS_MODEL: "" });
    expect(nameless).toMatchObject({ status: 1, stderr: expect.stringMatching(/^Set CUEBUS_MODEL.*\n$/) });
    expect((await runHere(["list"], env)).stdout).toBe("");
    const host = new URL(gone.url).host;
    expect(await runHere(["run", "x"], env)).toMatchObject({ status: 1, stderr: expect.stringContaining(host) });
    const doctor = await runHere(["doctor"], env);
    expect(doctor).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(`fail +model .*${host} cannot be reached`),
    });
    expect(doctor.stdout.match(/^fail/gm)).toHaveLength(1);
  } finally {
    keeper.cli.abort(new Error("The test is over."));
    await keeper.done;
  }
});

test("doctor does not fail for programs that a task does not need", async () => {
  const missing = { CUEBUS_LLAMA_SERVER: "/nonexistent/llama-server", CUEBUS_GRPCURL: "/nonexistent/grpcurl" };
  await using model = await startModelServer({ script: [{ calls: [{ name: "shell" }] }, "Noon."] });
  const { status, stdout } = await run(["doctor"], { ...newEnv(), ...model.env, ...missing });
  expect(stdout).toMatch(/^ok +model .* made a call and took its result/m);
  expect(stdout).toMatch(/^export CUEBUS_MODELS=/m);
  expect(stdout).toMatch(/^note +llama-server/m);
  expect(stdout).toMatch(/^ok +sandbox +A trial sandbox ran, with bash/m);
  expect(status).toBe(0);
});

test("a home that cannot be made is named", async () => {
  const home = join(folderWith({ file: "" }), "file/home");
  expect(await runHere(["list"], { CUEBUS_HOME: home })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(home),
  });
});
