import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { spawnTethered } from "./tethered.ts";

const isRunning = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};
const PRINT_PID_AND_WAIT = ["-c", "echo $$ >&2; exec sleep 60"];

test("stop ends the program", async () => {
  const program = spawnTethered("sh", PRINT_PID_AND_WAIT);
  const pid = Number(String((await once(program.stderr, "data"))[0]));
  expect(isRunning(pid)).toBe(true);
  await program.stop();
  expect(isRunning(pid)).toBe(false);
});

test("the program ends when its parent is killed", async () => {
  const script = `
    import { spawnTethered } from ${JSON.stringify(import.meta.resolve("./tethered.ts"))};
    spawnTethered("sh", ${JSON.stringify(PRINT_PID_AND_WAIT)}).stderr.pipe(process.stdout);`;
  const parent = spawn(process.execPath, ["--input-type=module", "-e", script]);
  const pid = Number(String((await once(parent.stdout, "data"))[0]));
  expect(isRunning(pid)).toBe(true);
  parent.kill("SIGKILL");
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test("a missing program exits with 127", async () => {
  const program = spawnTethered("no-such-program", []);
  program.stderr.resume();
  expect(await program.exited).toBe(127);
});
