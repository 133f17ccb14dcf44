import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CuebusError } from "../errors.ts";
import { asJob } from "./as-job.ts";

const JOBS = new URL("../testing/jobs.ts", import.meta.url);
const AMPLE = { cpuMs: 60_000, memoryMb: 1_000 };

const run = (name, options = {}, ...args) =>
  asJob(JOBS, name)({ caller: ["one"], limit: AMPLE, refuse: (excess) => new Error(excess), ...options }, ...args);

function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

test("jobs share a process, which has none of our variables", async () => {
  const pid = await run("pid");
  expect(pid).not.toBe(process.pid);
  await expect(run("refuse")).rejects.toMatchObject({ name: "CuebusError", kind: "invalid", reason: "NO_GOOD" });
  expect(await run("pid")).toBe(pid);
  expect(await run("environment")).not.toHaveProperty("PATH");
});

test("a job can call back, and gets the callback's errors", async () => {
  async function ask(value) {
    if (value === "again") throw new CuebusError("conflict", "ASKED_TWICE", "No.");
    return value.toString();
  }
  expect(await run("relay", {}, ask, Buffer.from("bytes"))).toEqual(["bytes", "ASKED_TWICE"]);
});

test.each([
  ["spin", [], { cpuMs: 100 }, "takes more than 0.1 s of processor time"],
  ["hoard", [], { memoryMb: 50 }, "needs more than 50 MB of memory"],
  ["recurse", [], {}, "nests too deeply"],
  ["die", ["SIGKILL"], {}, "A helper process ended unexpectedly (SIGKILL). Try again."],
  ["pid", [Symbol("odd")], {}, "could not be cloned"],
])("the job %s fails alone", async (name, args, limit, message) => {
  const [failed, next] = [run(name, { limit: { ...AMPLE, ...limit } }, ...args), run("pid")];
  await expect(failed).rejects.toThrow(message);
  expect(await next).toBeGreaterThan(0);
});

test("a job whose process is killed begins again", async () => {
  const pids = [];
  async function killFirst(pid) {
    if (pids.push(pid) === 1) process.kill(pid, "SIGKILL");
    return "done";
  }
  expect(await run("tellPid", {}, killFirst)).toBe("done");
  expect(new Set(pids).size).toBe(2);
});

test.each([
  ["aborts as it starts", "#!/bin/sh\nulimit -c 0; kill -ABRT $$", "SIGABRT"],
  ["cannot be made", undefined, "ENOTDIR"],
])("a process that %s is no verdict on the job", async (_, script, cause) => {
  const folder = mkdtempSync(join(tmpdir(), "cuebus-"));
  const { execPath } = process;
  onTestFinished(() => {
    process.execPath = execPath;
    rmSync(folder, { recursive: true });
  });
  writeFileSync(join(folder, "node"), script ?? "", { mode: 0o700 });
  process.execPath = join(folder, script ? "node" : "node/node");
  // It ends any process that was idle, so its last attempt needs a new one.
  await expect(run("die", {}, "SIGKILL")).rejects.toMatchObject({
    kind: "unavailable",
    message: expect.stringContaining(cause),
  });
});

test("time in which a job does not get to run is not held against it", async () => {
  expect(await run("stall", { limit: { ...AMPLE, cpuMs: 200 } }, 500)).toBe("done");
});

test("a small job passes those that never end, and an abort ends them", async () => {
  const [stop, pids] = [new AbortController(), []];
  const endless = ["a", "b", "c"].map((task) =>
    run("spin", { caller: ["one", task], signal: stop.signal }, async (pid) => pids.push(pid)).catch((error) => error),
  );
  await run("pid", { caller: ["one", "d"] });
  stop.abort("enough");
  expect(await Promise.all(endless)).toEqual(["enough", "enough", "enough"]);
  expect(pids.length).toBeGreaterThan(0);
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
});

test.each([
  ["is killed", "job('spin')(options, async (pid) => console.log(String(pid)))"],
  ["has nothing more to do", "console.log(String(await job('pid')(options)))"],
])("no runner outlives a parent that %s", async (how, statement) => {
  const script = `import { asJob } from "${new URL("as-job.ts", import.meta.url)}";
    const job = (name) => asJob(new URL("${JOBS}"), name);
    const options = { caller: [], limit: ${JSON.stringify(AMPLE)} };
    ${statement}`;
  const parent = spawn(process.execPath, ["--input-type=module", "-e", script]);
  const exited = once(parent, "exit");
  const pid = Number(String(await once(parent.stdout, "data")));
  // Once it has had a tenth of a second more, it is past its callback and cannot notice the end by itself.
  const ticks = () => Number(readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ")[11]);
  if (how === "is killed") {
    await expect.poll(ticks).toBeGreaterThan(ticks() + 10);
    parent.kill("SIGKILL");
  }
  await exited;
  await expect.poll(() => isRunning(pid)).toBe(false);
});
