import { rm } from "node:fs/promises";
import { join } from "node:path";
import { connectBus } from "@cuebus/actors";
import { storedSubjects } from "@cuebus/actors/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startTestGateway } from "../../services/gateway/src/testing/index.ts";
import { delegate, newFolder, shell, spawnCuebus, startStack } from "../support/index.ts";

let stack;

beforeAll(async () => {
  stack = await startStack({ parts: ["gateway", "sandbox", "executor"] });
});
afterAll(() => stack.stop());

async function finished(script, options) {
  const task = await stack.submit(stack.provider.job(script), options);
  await task.result();
  return task;
}

test("deleting a thread's last task frees the journals and files of them all", async () => {
  const child = stack.provider.job({ steps: [shell("head -c 2000000 /dev/urandom > big")] });
  const first = await finished({ steps: [delegate(child)] });
  const second = await finished({ steps: [shell("cp big copy")] }, { continueTaskId: first.id });
  const stored = async () =>
    (await storedSubjects(stack.bus)).filter((subject) => subject.includes(first.id) && !subject.includes(".table."));
  await first.delete();
  await expect(first.get()).rejects.toMatchObject({ code: "NOT_FOUND" });
  const sizes = await Array.fromAsync(second.files(), ({ path, sizeBytes }) => [path, Number(sizeBytes)]);
  expect(Object.fromEntries(sizes)).toEqual({ big: 2_000_000, copy: 2_000_000 });
  await second.delete();
  await expect.poll(stored).toEqual([]);
});

test("the commands back up a running store, and restore it into a new home", async () => {
  const folder = newFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  const task = await finished({ steps: [shell("echo kept > note.txt")] });
  async function cuebus(env, ...args) {
    const running = spawnCuebus(args, { CUEBUS_HOME: join(folder, "home"), ...env }, folder);
    return { status: await running.exited, text: running.stdout + running.stderr };
  }
  expect(await cuebus({ CUEBUS_URL: stack.address }, "backup", "copy")).toMatchObject({
    status: 2,
    text: /CUEBUS_NATS_URL/,
  });
  expect(await cuebus({ CUEBUS_NATS_URL: stack.natsUrl }, "backup", "copy")).toMatchObject({
    status: 0,
    text: /^Backed up/,
  });
  expect(await cuebus({}, "restore", "copy")).toMatchObject({ status: 0, text: /^Restored/ });
  expect(await cuebus({}, "files", task.id, "note.txt")).toEqual({ status: 0, text: "kept\n" });
});

test("a nearly full store refuses a new task and says why, while old ones can be read and deleted", async () => {
  const big = await finished({ steps: [shell("head -c 3000000 /dev/urandom > big")] });
  const bus = await connectBus({ url: stack.natsUrl, storeLimitMb: 3 });
  const gateway = await startTestGateway({ bus });
  onTestFinished(() => gateway.stop().then(() => bus.close()));
  const submit = () => gateway.client.submit(stack.provider.job({}).prompt, { review: false });
  await expect(submit()).rejects.toMatchObject({ reason: "STORE_FULL", message: /nearly full: 3 of 3 MiB/ });
  expect(await gateway.client.task(big.id).result()).toBe("All done.");
  await gateway.client.task(big.id).delete();
  await expect.poll(() => submit().then((task) => task.result())).toBe("All done.");
});
