import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { startTestNats } from "@cuebus/actors/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { gate, type Provider, shell, startProvider } from "../support/index.ts";
import { ANY_PORTS, folderWith, processesOf, run, runHere, startHere, startServe } from "./helpers.ts";

let provider: Provider;
beforeAll(async () => {
  provider = await startProvider();
});
afterAll(() => provider.close());

const statusOf = async (url: string) => (await fetch(url)).status;

test("serve is the stack of its home, and a watcher sees a task through its death and restart", async () => {
  const CUEBUS_HOME = folderWith();
  const env = { ...provider.env, CUEBUS_HOME, CUEBUS_LEASE: "2s", CUEBUS_LOG_LEVEL: "debug" };
  const first = await startServe([], env);
  expect(await (await fetch(first.http)).text()).toContain("<!doctype html>");
  const again = await runHere(["serve", ...ANY_PORTS], env);
  expect(again).toMatchObject({ status: 1, stderr: expect.stringContaining(`process ${first.child.pid}`) });

  const held = gate();
  const job = provider.job({ steps: [shell("echo once >> runs"), () => held.pass().then(() => shell("cat runs"))] });
  const submitted = await runHere(["submit", "--no-review", job.prompt], { CUEBUS_HOME });
  expect(submitted.stderr).toBe("");
  const watch = startHere(["watch", submitted.stdout.trim()], { CUEBUS_HOME });
  await held.reached;
  await expect.poll(() => watch.printed.stderr).toContain("1. shell");
  await first.kill("SIGKILL");
  held.open();
  const second = await startServe(["--grpc", first.grpc], env);
  const watched = await watch.done;
  expect(watched).toMatchObject({ status: 0, stdout: "All done.\n" });
  expect(watched.stderr.match(/^\d\. shell/gm)).toEqual(["1. shell", "2. shell"]);
  expect(job.results[1]?.trim()).toBe("once");
  // The home's key goes with a loopback address.
  expect((await runHere(["list"], { CUEBUS_HOME, CUEBUS_URL: second.grpc })).status).toBe(0);

  await second.kill("SIGTERM");
  expect(await second.exited).toBe(0);
  expect(processesOf(CUEBUS_HOME)).toEqual([]);
  for (const secret of [readFileSync(join(CUEBUS_HOME, "api-key"), "utf8").trim(), provider.env.OPENAI_API_KEY]) {
    expect(first.stdout + first.stderr + second.stderr).not.toContain(secret);
  }
});

test("roles in processes of their own need no home and only their own secrets, and SIGTERM drains", async () => {
  const nats = await startTestNats();
  onTestFinished(async () => void (await nats.stop()));
  const shared = { CUEBUS_NATS_URL: nats.url, CUEBUS_HOME: join(folderWith(), "unused") };
  const CUEBUS_API_KEY = "the-operator-key";
  const processes = await Promise.all([
    startServe(["--roles", "gateway"], { ...shared, CUEBUS_API_KEY }),
    startServe(["--roles", "executor"], { ...shared, ...provider.env }),
    startServe(["--roles", "sandbox"], shared),
  ]);
  const [gateway, executor, sandbox] = processes;
  for (const { http } of processes) {
    expect(await Promise.all(["healthz", "readyz", "metrics"].map((path) => statusOf(`${http}/${path}`)))).toEqual([
      200, 200, 200,
    ]);
  }
  expect(await statusOf(sandbox.http)).toBe(404);

  const held = gate();
  const job = provider.job({ steps: [shell("true")], answer: () => held.pass().then(() => "Drained.") });
  const ran = runHere(["run", "--no-review", job.prompt], {
    CUEBUS_HOME: shared.CUEBUS_HOME,
    CUEBUS_URL: gateway.grpc,
    CUEBUS_API_KEY,
  });
  await held.reached;
  executor.child.kill("SIGTERM");
  await expect.poll(() => statusOf(`${executor.http}/readyz`)).toBe(503);
  expect(await statusOf(`${executor.http}/healthz`)).toBe(200);
  held.open();
  expect(await executor.exited).toBe(0);
  expect(await ran).toMatchObject({ status: 0, stdout: "Drained.\n" });
  expect(existsSync(shared.CUEBUS_HOME)).toBe(false);
  await Promise.all([gateway.kill("SIGTERM"), sandbox.kill("SIGTERM")]);
});

test.each(["--grpc", "--http"])("a port that is in use for %s is named, and nothing is left", async (flag) => {
  await using taken = createServer().listen(0, "127.0.0.1");
  await once(taken, "listening");
  const address = `127.0.0.1:${taken.address().port}`;
  const CUEBUS_HOME = folderWith();
  const { status, stderr } = await run(["serve", ...ANY_PORTS, flag, address], { ...provider.env, CUEBUS_HOME });
  expect(status).toBe(1);
  expect(stderr).toMatch(new RegExp(`^[^\n]*${address}[^\n]*in use[^\n]*\n$`));
  expect(processesOf(CUEBUS_HOME)).toEqual([]);
});
