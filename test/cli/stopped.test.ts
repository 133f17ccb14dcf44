// What a person stopped stays stopped, in the stack that commands start for themselves and under a later service.
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { reviewInputOf } from "../knowledge/reviews.ts";
import { call, gate, type Provider, shell, startProvider } from "../support/index.ts";
import {
  folderWith,
  jsonLines,
  processesOf,
  runHere,
  start,
  startHere,
  startOnTerminal,
  startServe,
} from "./helpers.ts";

let provider: Provider;
beforeAll(async () => {
  provider = await startProvider();
});
afterAll(() => provider.close());

const newEnv = () => ({
  ...provider.env,
  CUEBUS_HOME: folderWith(),
  CUEBUS_LEASE: "2s",
  CUEBUS_REVIEW: "no",
  CUEBUS_MAX_RUNNING_TASKS: "1",
});
type Env = Record<string, string>;

/** Its first model call waits for the test, and would be made again if anything took the task up. */
function heldJob() {
  const held = gate();
  return { held, job: provider.job({ answer: () => held.pass().then(() => "Went on.") }) };
}

/** Keeps the home's stack up until the function that it returns is called. */
async function keepStack(env: Env) {
  const keeper = startHere(["events"], env);
  const end = async () => {
    keeper.cli.abort(new Error("The test is over."));
    await keeper.done;
  };
  onTestFinished(end);
  await expect.poll(() => keeper.cli.isServed, { timeout: 60_000 }).toBe(false);
  return end;
}

const lastId = async (env: Env) => jsonLines((await runHere(["get", "last", "--json"], env)).stdout)[0].id;
const runAnother = async (env: Env) =>
  expect(await runHere(["run", provider.job({ steps: [shell("true")] }).prompt], env)).toMatchObject({ status: 0 });
const listed = async (env: Env, state: string) =>
  jsonLines((await runHere(["list", "--state", state, "--json"], env)).stdout).map(({ id }) => id);

test("however its command goes, a task is left alone by other runs and by serve, and holds no place", async () => {
  const env = newEnv();
  const endStack = await keepStack(env);
  const stopped: (ReturnType<typeof heldJob> & { id: string })[] = [];
  for (const signal of ["SIGINT", "SIGTERM", "SIGKILL"] as const) {
    const { held, job } = heldJob();
    const running = start(["run", job.prompt], env);
    await held.reached;
    await running.kill(signal);
    stopped.unshift({ held, job, id: await lastId(env) });
  }
  const talk = heldJob();
  const terminal = startOnTerminal([], env, folderWith({ "a.txt": "" }));
  await terminal.shows("> ");
  terminal.type(`${talk.job.prompt}\r`);
  await talk.held.reached;
  terminal.hangUp();
  stopped.unshift({ ...talk, id: await lastId(env) });
  await expect.poll(() => listed(env, "stopped")).toEqual(stopped.map(({ id }) => id));
  // A reply that came now would complete a task whose call was still open.
  for (const { held } of stopped) held.open();

  const queued = provider.job({});
  const queuedId = (await runHere(["submit", queued.prompt], env)).stdout.trim();
  await runAnother(env);
  expect((await runHere(["list"], env)).stdout.match(/ stopped /g)).toHaveLength(4);
  expect((await runHere(["get", stopped[0].id], env)).stdout).toMatch(/State +stopped\n.*cuebus watch/s);
  await endStack();

  const endSecondStack = await keepStack(env);
  await runAnother(env);
  expect(queued.exchanges).toEqual([]);
  expect(await runHere(["watch", stopped[0].id], env)).toMatchObject({ status: 0, stdout: "Went on.\n" });

  // Nobody stopped one that waited for a person.
  const asking = provider.job({ steps: [call("ask_user", { question: "Which day?" })] });
  expect((await runHere(["run", asking.prompt], env)).status).toBe(3);
  const askingId = await lastId(env);
  expect((await runHere(["answer", "last", "Monday"], env)).stderr).toContain(`cuebus watch ${askingId}`);
  expect((await runHere(["list"], env)).stdout).toContain(" queued ");

  // This one's stack is killed too, and so cannot write down that it is stopped.
  const orphan = heldJob();
  const running = startHere(["run", orphan.job.prompt], env);
  await orphan.held.reached;
  const orphanId = await lastId(env);
  const daemon = processesOf(env.CUEBUS_HOME).find((line) => line.includes("daemon.ts")) ?? "";
  process.kill(Number.parseInt(daemon, 10), "SIGKILL");
  await Promise.all([running.done, endSecondStack()]);
  await expect.poll(() => processesOf(env.CUEBUS_HOME)).toEqual([]);
  expect(asking.exchanges).toHaveLength(1);

  const serve = await startServe([], env);
  await expect
    .poll(() => listed(env, "completed"), { timeout: 60_000 })
    .toEqual(expect.arrayContaining([queuedId, askingId]));
  await runAnother(env);
  expect(serve.stderr).toContain("Not resumed: 4 stopped tasks");
  expect([...stopped, orphan].map(({ job }) => job.exchanges.length)).toEqual([2, 1, 1, 1, 1]);
  const remote = { CUEBUS_HOME: env.CUEBUS_HOME, CUEBUS_URL: serve.grpc };
  expect(await runHere(["watch", stopped[1].id], remote)).toMatchObject({ status: 0, stdout: "Went on.\n" });
  expect((await runHere(["cancel", stopped[2].id], remote)).stdout).toBe("canceled\n");
  expect(await listed(env, "stopped")).toEqual([orphanId, stopped[3].id]);
  await serve.kill("SIGTERM");
});

test("a review that is due is announced, and runs when it is asked for, not beside the next task", async () => {
  const env = { ...newEnv(), CUEBUS_REVIEW: "yes", CUEBUS_REVIEW_DELAY_MS: "0" };
  const reviews = () => provider.exchanges.filter(({ request }) => request && reviewInputOf(request));
  // The first run has its stack to itself, and its review is held back until that has ended.
  provider.options.fault = (request) => (reviewInputOf(request) ? new Promise(() => {}) : undefined);
  const first = await runHere(["run", provider.job({}).prompt], env);
  expect(first.stderr).toMatch(/memory review of 1 task is due.*cuebus memory list --pending/);
  provider.options.fault = undefined;

  await keepStack(env);
  await runAnother({ ...env, CUEBUS_REVIEW: "no" });
  expect(reviews()).toEqual([]);
  expect((await runHere(["memory", "list", "--pending"], env)).stderr).not.toContain("Still to be reviewed");
  expect(reviews()).not.toEqual([]);
});
