// A deployment is backed up, works on, and is then lost. The backup is restored into another.
import { existsSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { backUp, restore } from "@cuebus/actors/backup";
import { testLog } from "@cuebus/actors/testing";
import { CuebusClient } from "@cuebus/client/source";
import { InputKind, TaskState } from "@cuebus/protocol/api";
import { startRegistry } from "@cuebus/registry-service";
import { restoreTasks } from "@cuebus/task/restore";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { startWitness } from "../chaos/witness.ts";
import { markedCommand } from "../chaos/workload.ts";
import { folderWith, run, runHere, startHere } from "../cli/helpers.ts";
import { FIXTURES, SECRET_KEY } from "../stored/service.ts";
import { atOnce, call, delegate, gate, newFolder, requestsOf, startStack } from "../support/index.ts";

const envOf = ({ address, apiKey }) => ({ CUEBUS_URL: address, CUEBUS_API_KEY: apiKey });

describe("the tasks that were unfinished", () => {
  const [folder, again] = [newFolder(), newFolder()];
  const ids: Record<string, string> = {};
  let witness, first, stack, restored;
  const task = (name: string) => stack.client.task(ids[name]);
  const cuebus = (...args: string[]) => runHere(args, envOf(stack));
  const restoreRequestOf = async (name: string) =>
    (await task(name).get()).status.inputRequests.findLast(({ kind }) => kind === InputKind.INPUT_KIND_RESTORE);
  const isIdle = async () => (await stack.bus.queueDepths()).every(({ waiting }) => waiting === 0);

  async function deploy(prepare = async (_stack) => {}) {
    const deployment = await startStack({
      parts: [],
      // The first one's model knows the scripts.
      models: first && { openaiBaseUrl: first.provider.url },
      sandbox: { allowedHosts: [witness.host] },
      gateway: { settings: { maxRunningTasks: 3 } },
    });
    await prepare(deployment);
    await deployment.start("gateway");
    await Promise.all([
      deployment.start("sandbox"),
      deployment.start("executor"),
      deployment.start("registry", startRegistry),
    ]);
    deployment.client.close();
    deployment.client = new CuebusClient({ url: deployment.address, apiKey: deployment.apiKey });
    return deployment;
  }

  const restoreFrom = (backup: string) =>
    deploy(async ({ bus }) => {
      restored = await restoreTasks(bus, backup, { log: testLog });
    });

  beforeAll(async () => {
    witness = await startWitness();
    first = await deploy();
    const mark = (name: string) => markedCommand(witness, name);
    async function submit(name: string, steps, options = {}) {
      const submitted = await first.submit(first.provider.job({ steps }), options);
      ids[name] = submitted.id;
      return submitted;
    }
    await (await submit("ended", [mark("ended")])).result();
    const asking = await submit("asking", [call("ask_user", { question: "Pay?" }), mark("asking")]);
    await requestsOf(asking);

    const gates = { left: gate(), right: gate(), unattended: gate() };
    const gated = (name: string) => () => gates[name].pass().then(() => mark(name));
    const children = ["left", "right"].map((name) => delegate(first.provider.job({ steps: [gated(name)] })));
    await submit("tree", [atOnce(...children)]);
    await submit("unattended", [gated("unattended")], { unattended: true });
    // Its command is on its way to the sandbox, so no agent stands between that and a second run.
    await first.stopPart("sandbox");
    await submit("sent", [mark("sent")]);
    await vi.waitUntil(() => first.bus.mail.count("sandbox", "default"), { timeout: 60_000 });
    await submit("queued", [mark("queued")]);
    await Promise.all(Object.values(gates).map(({ reached }) => reached));
    expect((await first.client.task(ids.queued).get()).status.state).toBe(TaskState.TASK_STATE_SUBMITTED);
    await backUp(first.bus, folder);

    await Promise.all([first.start("sandbox"), asking.answer("Yes.")]);
    for (const { open } of Object.values(gates)) open();
    await Promise.all(Object.values(ids).map((id) => first.client.task(id).wait()));
    expect([...witness.runs.values()]).toEqual(Array(7).fill(1));

    stack = await restoreFrom(folder);
  });
  afterAll(async () => {
    await Promise.all([first?.stop(), stack?.stop(), ...[folder, again].map((one) => rm(one, { recursive: true }))]);
    witness?.close();
  });

  test("all wait and say why, and none runs, whether it is watched, steered or answered", async () => {
    const { ended, ...unfinished } = ids;
    expect(restored.waiting.map((key) => key.task).sort()).toEqual(Object.values(unfinished).sort());
    const listed = await cuebus("list", "--state", "input-required");
    for (const id of Object.values(unfinished)) expect(listed.stdout).toContain(id);
    expect((await cuebus("get", ids.tree)).stdout).toMatch(
      /\(RESTORED\).*restored from a backup of 20.*same commands and API writes again.*--approve/s,
    );
    const asked = first.provider.exchanges.length;
    const watch = startHere(["watch", ids.sent], envOf(stack));
    await expect.poll(() => watch.printed.stderr).toContain("restored from a backup");
    watch.cli.abort(new Error("Enough."));
    await watch.done;
    await task("tree").send("Hurry.");
    await task("asking").answer("Yes.", (await requestsOf(task("asking")))[0].id);
    await expect.poll(isIdle).toBe(true);
    // New work is not held, and comes after all of theirs in each queue.
    await (await stack.submit(first.provider.job({ steps: [markedCommand(witness, "new")] }))).result();
    expect([...witness.runs.values()]).toEqual(Array(8).fill(1));
    expect(first.provider.exchanges.length).toBe(asked + 2);
    expect(await task("ended").result()).toBe("All done.");
    await backUp(stack.bus, again);
  });

  test("a denial or a cancel ends one with nothing run, and leaves no mail", async () => {
    expect((await cuebus("answer", ids.sent, "--deny")).status).toBe(0);
    await task("unattended").cancel();
    for (const name of ["sent", "unattended"]) {
      expect((await task(name).wait()).status.state).toBe(TaskState.TASK_STATE_CANCELED);
    }
    await expect.poll(() => stack.bus.mail.count("sandbox", "default")).toBe(0);
    expect([...witness.runs.values()]).toEqual(Array(8).fill(1));
  });

  test.each([
    ["tree", ["left", "right"]],
    ["queued", ["queued"]],
    ["asking", ["asking"]],
  ])("an approval lets the %s one go on", async (name, commands) => {
    await task(name).approve((await restoreRequestOf(name)).id);
    expect(await task(name).result()).toBe("All done.");
    expect(commands.map((command) => witness.runs.get(command))).toEqual(commands.map(() => 2));
  });

  test("one that was backed up while it waited is asked anew, and one answer does", async () => {
    await stack.stop();
    stack = await restoreFrom(again);
    const { inputRequests } = (await task("sent").get()).status;
    expect(inputRequests).toHaveLength(2);
    await task("sent").approve(inputRequests[0].id);
    expect(await task("sent").result()).toBe("All done.");
  });
});

test("a restore without the secret key names the APIs that need it, and makes no key", async () => {
  const home = folderWith();
  const backup = join(FIXTURES, "0.1.0");
  const restoreWith = (env, ...flags) =>
    runHere(["restore", backup, "--replace", ...flags], { CUEBUS_HOME: home, ...env });
  const { status, stderr } = await restoreWith({});
  expect(status).toBe(0);
  expect(stderr).toContain("2 unfinished tasks wait for a person");
  expect(stderr).toContain(`calls to shop (tenant default) will fail. Put it in ${join(home, "secret-key")}`);
  expect(existsSync(join(home, "secret-key"))).toBe(false);

  writeFileSync(join(home, "secret-key"), `${SECRET_KEY}\n`);
  const unreadableWith = async (env) => JSON.parse((await restoreWith(env, "--json")).stdout).unreadableCredentials;
  expect(await unreadableWith({})).toEqual([]);
  expect(await unreadableWith({ CUEBUS_SECRET_KEY: "a key that is not the one" })).toEqual([
    { tenant: "default", api: "shop" },
  ]);
});

test("a store whose restore was cut short is neither served nor backed up", async () => {
  const stack = await startStack({ parts: [] });
  onTestFinished(() => stack.stop());
  const finish = () => Promise.reject(new Error("cut short"));
  await expect(restore(stack.bus, join(FIXTURES, "0.1.0"), { finish })).rejects.toThrow("cut short");
  await expect(backUp(stack.bus, folderWith())).rejects.toMatchObject({ reason: "RESTORE_UNFINISHED" });
  const env = { CUEBUS_HOME: folderWith(), CUEBUS_NATS_URL: stack.natsUrl };
  const { status, stderr } = await run(["serve", "--roles", "sandbox"], env);
  expect([status, stderr]).toEqual([1, expect.stringContaining('run "cuebus restore --replace" again')]);
});
