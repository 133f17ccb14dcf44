import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connectBus, startEmbeddedNats, startWorker } from "@cuebus/actors";
import { fillStore, lagBehind, NATS_SERVER, recoverText, storedSubjects, testLog } from "@cuebus/actors/testing";
import {
  Admission,
  createTaskBehavior,
  mintTaskKey,
  Stops,
  snapshotTable,
  TaskViews,
  taskAddress,
  taskIndex,
  tellTask,
} from "@cuebus/task";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { deleteTask, expiredThrough, isDeleted, joinThread, noteUpload, startRetention, sweep } from "./index.ts";

const DAY_MS = 86_400_000;
let folder;
let bus;
let views;
let stop;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "cuebus-retention-"));
  const server = await startEmbeddedNats({ folder, program: NATS_SERVER, log: testLog, storeLimitMb: 4 });
  bus = await connectBus({ url: server.url });
  views = new TaskViews(bus);
  const stops = await Stops.open(bus);
  const worker = await startWorker(
    bus,
    createTaskBehavior(bus, views, new Admission(bus, stops, async () => ({ maxRunningTasks: 1 })), stops),
    {
      log: testLog,
    },
  );
  stop = async () => {
    await worker.stop();
    await bus.close();
    await server.stop();
    await rm(folder, { recursive: true });
  };
});
afterAll(() => stop());

const tell = (key, body) => tellTask({ bus, views }, key, { id: randomUUID(), body }, AbortSignal.timeout(60_000));
const sweepIn = (days, retentionDays) =>
  sweep(bus, views, { log: testLog, now: Date.now() + days * DAY_MS, retentionDays });
const kindsOf = async ({ thread }) =>
  (await storedSubjects(bus))
    .filter((subject) => subject.includes(thread))
    .map((subject) => subject.split(".").slice(1, 3));
const hasStorage = async (key) => (await kindsOf(key)).some(([kind]) => kind !== "table");
const listed = async (tenant) =>
  (await Array.fromAsync(taskIndex(bus, tenant).rows())).filter(({ value }) => !value.deleted).map(({ key }) => key);

async function submit({ tenant = randomUUID(), thread, task } = {}) {
  const key = mintTaskKey(tenant, { thread });
  await noteUpload(bus, key);
  await bus.blobs(key).put(Buffer.from("a file"));
  if (thread) await joinThread(bus, key, task);
  const lists = { instructions: [], allow: [], files: [], limits: {}, metadata: { note: "private" } };
  const workspace = task ? { earlier: { task, actor: "sandbox", sequence: 0 } } : {};
  const submission = {
    ...lists,
    workspace,
    text: `private words of ${key.task}.`,
    agent: "executor",
    approve: "never",
    unattended: false,
  };
  await tell(key, { type: "submit", submission });
  return key;
}

async function ended(where) {
  const key = await submit(where);
  await tell(key, { type: "cancel" });
  return key;
}

const indexed = (key) =>
  expect.poll(async () => (await taskIndex(bus, key.tenant).get(key.task))?.state).toBe("canceled");

test("only a task that exists and has ended can be deleted, once", async () => {
  const key = await submit();
  await expect(deleteTask(bus, views, key)).rejects.toMatchObject({ reason: "TASK_NOT_FINISHED" });
  await tell(key, { type: "cancel" });
  await expect(deleteTask(bus, views, { ...key, tenant: "other" })).rejects.toMatchObject({ kind: "not_found" });
  await deleteTask(bus, views, key);
  await expect(deleteTask(bus, views, key)).rejects.toMatchObject({ kind: "not_found" });
});

test("deleting hides a task, the thread's last one frees its storage, and in the end nothing is left", async () => {
  const first = await ended();
  const second = await ended(first);
  await indexed(second);
  await bus.table("feedback", first.tenant, z.string()).update(first.task, () => "a comment");
  await snapshotTable(bus, first, "view").update(first.task, () => ({
    writer: "",
    sequence: 1,
    recordId: "",
    value: "",
  }));
  await deleteTask(bus, views, first);
  expect([await isDeleted(bus, first), await isDeleted(bus, second)]).toEqual([true, false]);
  expect(JSON.stringify(await taskIndex(bus, first.tenant).get(first.task))).not.toContain("private");
  await sweepIn(1);
  expect([await listed(first.tenant), await hasStorage(first)]).toEqual([[second.task], true]);

  await deleteTask(bus, views, second);
  expect([await listed(first.tenant), await hasStorage(first)]).toEqual([[], false]);
  await expect(joinThread(bus, mintTaskKey(first.tenant, first))).rejects.toMatchObject({ kind: "not_found" });
  await bus.blobs(first).put(Buffer.from("written late"));
  await sweepIn(1);
  expect([await kindsOf(first), await isDeleted(bus, second)]).toEqual([[["table", "purged"]], true]);
  await sweepIn(8);
  expect(await kindsOf(first)).toEqual([]);
});

test("a deleted task's text leaves the files as soon as no task goes on from it", async () => {
  const first = await ended();
  const [second, fork] = [await ended(first), await ended(first)];
  const third = await ended(second);
  const tasks = { first, second, third, fork };
  async function leftAfterDeleting(key, ...keptFor) {
    expect(await deleteTask(bus, views, key)).toEqual(keptFor.map(({ task }) => task));
    const text = await recoverText(folder);
    return Object.keys(tasks).filter((name) => text.includes(`words of ${tasks[name].task}.`));
  }
  expect(await leftAfterDeleting(second, third)).toEqual(["first", "second", "third", "fork"]);
  await expect(submit(second)).rejects.toMatchObject({ kind: "not_found" });
  expect(await leftAfterDeleting(third)).toEqual(["first", "fork"]);
  expect(await leftAfterDeleting(first, fork)).toEqual(["first", "fork"]);
  expect((await new TaskViews(bus).get(fork)).status.outcome.state).toBe("canceled");
  expect(await leftAfterDeleting(fork)).toEqual([]);
});

test("no later sweep takes more of a thread than the follow-up that was deleted", async () => {
  const first = await ended();
  const [deleted, fork] = [await ended(first), await ended(first)];
  await indexed(fork);
  await deleteTask(bus, views, deleted);
  for (const days of [1, 8]) {
    await sweepIn(days);
    expect((await listed(first.tenant)).sort()).toEqual([first.task, fork.task].sort());
    for (const key of [first, fork]) expect((await new TaskViews(bus).get(key)).status.submission).toBeDefined();
  }
  expect([await isDeleted(bus, first), await isDeleted(bus, deleted)]).toEqual([false, true]);
  for (const key of [first, fork]) await deleteTask(bus, views, key);
  await sweepIn(1);
  await sweepIn(8);
  expect(await kindsOf(first)).toEqual([]);
});

test("a task deleted the moment that it ends still gives its place to the next", async () => {
  const running = await submit();
  const queued = await submit({ tenant: running.tenant });
  await tell(running, { type: "cancel" });
  await deleteTask(bus, views, running);
  await expect.poll(async () => (await views.get(queued)).status.admitted).toBe(true);
});

test("a NATS replica that lags does not hide that a task has its place still to give back", async () => {
  const running = await submit();
  const queued = await submit({ tenant: running.tenant });
  onTestFinished(lagBehind(bus));
  const { settle } = Admission.prototype;
  const slow = vi.spyOn(Admission.prototype, "settle").mockImplementation(async function (...args) {
    await sleep(300);
    // The gateway is lost, unless the task's letter is still there for another to take.
    if ((await bus.journals.lastSequence(taskAddress(args[0]))) > 0) await settle.apply(this, args);
  });
  onTestFinished(() => slow.mockRestore());
  await tell(running, { type: "cancel" });
  await deleteTask(bus, views, running);
  await expect.poll(async () => (await views.get(queued)).status.admitted).toBe(true);
});

test("a follow-up that only a newer replica can read keeps its thread's storage", async () => {
  const first = await ended();
  const second = mintTaskKey(first.tenant, first);
  await joinThread(bus, second);
  const entries = [{ type: "submitted", submission: { agent: "newer" } }];
  await bus.journals.append(taskAddress(second), 0, JSON.stringify({ id: "newer", at: 0, step: { entries } }));
  await deleteTask(bus, views, first);
  await sweep(bus, new TaskViews(bus, { isLenient: true }), { log: testLog, now: Date.now() + DAY_MS });
  expect(await kindsOf(first)).toContainEqual(["log", first.tenant]);
});

test("a follow-up that races the deletion of the last task is either refused or keeps the storage", async () => {
  for (let round = 0; round < 6; round++) {
    const key = await ended();
    const late = new Promise((resolve) => setTimeout(resolve, 4 * round));
    const joining = late.then(() => joinThread(bus, mintTaskKey(key.tenant, key)));
    const [join] = await Promise.allSettled([joining, deleteTask(bus, views, key)]);
    expect(await hasStorage(key)).toBe(join.status === "fulfilled");
    // The follow-up is never submitted, so it must not hold the storage for ever.
    await sweepIn(1);
    expect(await hasStorage(key)).toBe(false);
  }
});

test("a deletion that was cut short is finished by the sweep", async () => {
  const key = await ended();
  const { purge } = bus.threads;
  bus.threads.purge = () => Promise.reject(new Error("The gateway is gone."));
  await expect(deleteTask(bus, views, key)).rejects.toThrow("gone");
  bus.threads.purge = purge;
  await sweepIn(1);
  expect(await hasStorage(key)).toBe(false);
});

test("ended tasks expire at their age, and the tenant's horizon moves; others stay", async () => {
  const old = await ended();
  await indexed(old);
  const running = await submit({ tenant: old.tenant });
  const { sequence } = await views.get(old);
  await sweepIn(29, 30);
  expect([await isDeleted(bus, old), await expiredThrough(bus, old.tenant)]).toEqual([false, 0]);
  await sweepIn(31, 30);
  expect([await hasStorage(old), await expiredThrough(bus, old.tenant)]).toEqual([false, sequence]);
  expect(await isDeleted(bus, running)).toBe(false);
});

test("an upload that never became a task is freed after a day, and a task's is not", async () => {
  const [abandoned, task] = [mintTaskKey("default", {}), await submit()];
  await noteUpload(bus, abandoned);
  await bus.blobs(abandoned).put(Buffer.from("half a file"));
  await sweepIn(0.9);
  expect(await hasStorage(abandoned)).toBe(true);
  await sweepIn(1.1);
  expect(await kindsOf(abandoned)).toEqual([]);
  expect(await kindsOf(task)).toContainEqual(["blob", task.tenant]);
});

test("the service expires tasks by itself", async () => {
  const key = await ended();
  onTestFinished(startRetention(bus, views, { log: testLog, retentionDays: 1e-6 }).stop);
  await expect.poll(() => hasStorage(key)).toBe(false);
});

test("a task can be deleted from a store that is quite full", async () => {
  const key = await ended();
  await expect.poll(async () => (await bus.mail.peek(taskAddress(key))).size).toBe(0);
  await fillStore(bus, key);
  await deleteTask(bus, views, key);
  expect([await listed(key.tenant), await hasStorage(key)]).toEqual([[], false]);
});
