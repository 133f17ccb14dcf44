import { startTestBus } from "@cuebus/actors/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newTask, startService } from "./testing/rig.ts";

let nats, service;
beforeAll(async () => {
  nats = await startTestBus();
  service = await startService(nats.bus, { memoryMb: 128, processes: 16, diskMb: 8, maxTimeoutSeconds: 40 });
});
afterAll(async () => {
  await service.stop();
  await nats.stop();
});

const hold = (mb) => `python3 -c "import time; held = b'x' * ${mb} * 2**20; time.sleep(30)"`;

test("the memory limit binds one process, and several together", async () => {
  const task = await newTask(nats.bus);
  expect(await task.text(hold(200))).toMatch(/MemoryError\n\[exit 1]$/);
  expect(await task.text(`${hold(80)} & ${hold(80)}; wait`)).toBe("[killed: over the memory limit of 128 MB]");
  expect(await task.text("echo fine")).toBe("fine\n");
});

test("the limit on processes ends the command that passed it, and spares the others", async () => {
  const task = await newTask(nats.bus);
  await task.shell("sleep 30 & echo $! > pid");
  const text = await task.text("for n in $(seq 24); do sleep 30 & done; wait");
  expect(text).toBe("[killed: over the limit of 16 processes and threads]");
  expect(await task.text("kill $(cat pid) && echo alive")).toBe("alive\n");
});

test("the model hears when a limit ends background processes", async () => {
  const task = await newTask(nats.bus);
  await task.shell(
    "(until [ -e go ]; do sleep 0.05; done; for n in $(seq 24); do sleep 30 & done; wait) & echo $! > pid",
  );
  const text = await task.text("touch go; while kill -0 $(cat pid) 2>/dev/null; do sleep 0.2; done; sleep 0.2");
  expect(text).toBe("[background processes were killed: over the limit of 16 processes and threads]\n");
});

test("the disk limit ends a command that goes on writing, and files can still be deleted", async () => {
  const task = await newTask(nats.bus);
  const text = await task.text(
    "mkdir node_modules; for n in $(seq 100); do head -c 1M /dev/zero > node_modules/$n; sleep 0.1; done",
  );
  expect(text).toMatch(/\[killed: over the disk limit of 8 MB; delete files to go on]$/);
  expect(await task.text("head -c 2M /dev/zero > more")).toMatch(/\[exit 153: over the disk limit.*]$/);
  expect(await task.text("sleep 1; rm -r node_modules more")).toBe("");
  expect(await task.text("head -c 2M /dev/zero > more")).toBe("");
});

test("no file outgrows the disk limit, and sparse ones are not stored past it", async () => {
  const task = await newTask(nats.bus);
  expect(await task.text("truncate -s 9M huge")).toMatch(/\[exit 153: over the disk limit/);
  expect(await task.text("truncate -s 5M b c")).toMatch(/^\[not stored .*: c]\n$/);
  expect(await task.text("rm c; mv b a")).toBe("");
  expect([...(await task.tree()).list()].map(({ path }) => path)).toEqual(["a", "huge"]);
});

test("a call cannot ask for more than the longest timeout", async () => {
  const other = await startTestBus();
  const strict = await startService(other.bus, { maxTimeoutSeconds: 0.2 });
  const { text } = await (await newTask(other.bus)).shell("sleep 30", { timeout_seconds: 1e12 });
  await strict.stop();
  await other.stop();
  expect(text).toBe("[timed out after 0.2 s and was killed; run it in the background]");
});
