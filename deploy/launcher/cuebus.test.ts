import { cpSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { onPath } from "../../libs/tools/src/locate.mjs";
import { createMachine, isRunning } from "../../libs/tools/src/testing/machine.ts";
import { ROOT } from "./root.mjs";

const MAIN = "checkout/services/cli/src/main.ts";
const REPORTING_CLI = `
const { argv, env, pid }: NodeJS.Process = process;
console.log(JSON.stringify({ args: argv.slice(2), cwd: process.cwd(), env, pid }));`;

/** Has the launcher take its own Node for an older one. The Node on PATH is the same program, undisguised. */
async function machineOn(version: 20 | 22 | 24) {
  const machine = await createMachine();
  for (const path of ["deploy/launcher", "package.json"]) {
    cpSync(join(ROOT, path), join(machine.root, path), { recursive: true });
  }
  machine.write("checkout/pnpm-lock.yaml", "first\n");
  machine.write("checkout/node_modules/.pnpm/lock.yaml", "first\n");
  machine.write(MAIN, REPORTING_CLI);
  symlinkSync(process.execPath, join(machine.home, "bin/node"));
  const disguise = `
    if (process.argv[1]?.endsWith("cuebus.mjs") && ${version < 24}) {
      Object.defineProperty(process.versions, "node", { value: "${version}.20.0" });
      process.execPath = "/old/node";
      if (${version === 20}) process.execve = undefined;
    }`;
  machine.env.NODE_OPTIONS = `--import=${pathToFileURL(machine.write("disguise.mjs", disguise))}`;
  machine.script("bin/nats-server", "echo nats-server: v2.15.3");
  machine.script("bin/bwrap", "echo bubblewrap 0.12.0");
  const launch = (...args: string[]) => machine.start([join(machine.root, "deploy/launcher/cuebus.mjs"), ...args]);
  return { ...machine, launch };
}

describe.each([20, 22, 24] as const)("started on Node %i", (version) => {
  test("runs the CLI quietly in the caller's folder, and names no tool over its settings", async () => {
    const machine = await machineOn(version);
    machine.env.INIT_CWD = machine.root;
    const { child, ended } = machine.launch("run", "a $b 'c'", "");
    const { status, stdout, stderr } = await ended;
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    const seen = JSON.parse(stdout);
    expect(seen).toMatchObject({
      args: ["run", "a $b 'c'", ""],
      cwd: machine.home,
      env: {
        NODE_COMPILE_CACHE: join(machine.home, ".cache/cuebus/compiled"),
      },
    });
    expect(seen.env).not.toHaveProperty("CUEBUS_BWRAP");
    expect(seen.pid === child.pid).toBe(version !== 20);
  });

  test("passes on standard input and the exit status", async () => {
    const machine = await machineOn(version);
    machine.write(MAIN, "process.stdin.pipe(process.stdout); process.exitCode = 3;");
    const { child, ended } = machine.launch("run");
    child.stdin.end("the task");
    expect(await ended).toMatchObject({ status: 3, stdout: "the task" });
  });

  test.each(["SIGTERM", "SIGKILL"] as const)("%s ends the launcher and the CLI", async (signal) => {
    const machine = await machineOn(version);
    machine.write(MAIN, "console.log(process.pid); setTimeout(() => {}, 80_000);");
    const { child, seen, ended } = machine.launch("serve");
    await expect.poll(() => seen.stdout).toMatch(/\d\n/);
    expect(isRunning(Number(seen.stdout))).toBe(true);
    child.kill(signal);
    await expect.poll(() => isRunning(Number(seen.stdout))).toBe(false);
    expect((await ended).signal).toBe(signal);
  });

  test("a Ctrl-C to the whole group of npm start counts once, and a later one counts again", async () => {
    const machine = await machineOn(version);
    // The stall lets every copy of the signal arrive, however busy the machine is.
    const cli = `
      process.once("SIGINT", () => {
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
        setTimeout(() => { process.once("SIGINT", () => process.exit(7)); console.log("survived"); }, 600);
      });
      console.log("ready");
      setTimeout(() => {}, 80_000);`;
    machine.write(MAIN, cli);
    machine.env.npm_config_update_notifier = "false";
    const { child, seen, ended } = machine.start([npmProgram(), "start", "--silent", "--", "run"], machine.root);
    await expect.poll(() => seen.stdout).toBe("ready\n");
    process.kill(-Number(child.pid), "SIGINT");
    await expect.poll(() => seen.stdout).toBe("ready\nsurvived\n");
    await sleep(300);
    child.kill("SIGINT");
    expect((await ended).status).toBe(7);
  });
});

function npmProgram() {
  return onPath("npm")[0];
}

test("npm start runs in the folder it was called in, and leaves no trace of npm's script", async () => {
  const machine = await machineOn(24);
  machine.env.npm_config_update_notifier = "false";
  const folder = join(machine.root, "services");
  const { stdout } = await machine.start([npmProgram(), "start", "--silent", "--", "list"], folder).ended;
  const { cwd, env } = JSON.parse(stdout);
  expect(cwd).toBe(folder);
  expect(env.PATH).toBe(machine.env.PATH);
  expect(env).not.toHaveProperty("INIT_CWD");
});

test("another package's npm start does not move the CLI", async () => {
  const machine = await machineOn(24);
  const manifest = machine.write("package.json", "{}");
  Object.assign(machine.env, { npm_lifecycle_event: "start", npm_package_json: manifest, INIT_CWD: machine.root });
  expect(JSON.parse((await machine.launch("list").ended).stdout).cwd).toBe(machine.home);
});

test("a tool that cannot be had is reported once, and the CLI still runs", async () => {
  const machine = await machineOn(24);
  rmSync(join(machine.home, "bin/bwrap"));
  const first = await machine.launch("doctor").ended;
  expect(first.stderr).toMatch(/bwrap: failed after \d+ s\n$/);
  expect(JSON.parse(first.stdout).env).not.toHaveProperty("CUEBUS_BWRAP");
  expect(await machine.launch("doctor").ended).toMatchObject({ status: 0, stderr: "" });
});

test("a named program that does not suit is left to the CLI to refuse, so that it is told once", async () => {
  const machine = await machineOn(24);
  machine.script("old/bwrap", "echo bubblewrap 0.6.1");
  machine.env.CUEBUS_BWRAP = join(machine.home, "old/bwrap");
  expect(await machine.launch("run").ended).toMatchObject({ status: 0, stderr: "" });
});

test("without Node 24 it stops, and says what to install", async () => {
  const machine = await machineOn(20);
  rmSync(join(machine.home, "bin/node"));
  const { status, stdout, stderr } = await machine.launch("--help").ended;
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toMatch(/nodejs.org\/dist\/v24[\d.]+\/SHASUMS256.txt answered with status 404\nInstall Node.js 24/);
  expect(stderr).not.toContain("    at ");
});

test("packages are installed when the lockfile changed or an install broke off, and only then", async () => {
  const machine = await machineOn(24);
  const pnpm = (ending: string) =>
    machine.script(
      "bin/pnpm",
      `[ "$1" = --version ] && echo 12.30.1 && exit
      echo "$@" >> "$HOME/log"; cp pnpm-lock.yaml node_modules/.pnpm/lock.yaml; ${ending}`,
    );
  const run = () => machine.launch("list").ended;
  pnpm("echo disk full; exit 1");
  machine.write("checkout/pnpm-lock.yaml", "first\r\n");
  expect((await run()).status).toBe(0);

  machine.write("checkout/pnpm-lock.yaml", "second\n");
  expect(await run()).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("disk full") });
  pnpm("");
  expect((await Promise.all([run(), run()])).map(({ status }) => status)).toEqual([0, 0]);
  await run();
  expect(machine.read("log")).toBe("install --frozen-lockfile\n".repeat(2));
});
