// What a newer replica has written, as this one meets it.

import { CuebusClient } from "@cuebus/client/source";
import { RegistryServiceService, TaskState, TenantServiceService } from "@cuebus/protocol/api";
import { listApis } from "@cuebus/registry";
import { taskAddress, taskKeyOf } from "@cuebus/task";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { call, eventsOf, gate, requestsOf, startStack } from "../support/index.ts";

let stack;
beforeAll(async () => {
  stack = await startStack({ parts: ["gateway", "executor"] });
});
afterAll(() => stack.stop());

async function appendEntry(key, entry) {
  const { journals } = stack.bus;
  const record = { id: "newer", at: Date.now(), step: { entries: [entry] } };
  await journals.append(key, await journals.lastSequence(key), JSON.stringify(record));
}

async function feedCursor() {
  for await (const { cursor } of stack.client.tasks.watchEvents({})) return cursor;
}

async function completedInFeed(taskId, afterCursor) {
  for await (const { event } of stack.client.tasks.watchEvents({ afterCursor })) {
    if (event?.taskId === taskId && event.kind.value.status?.state === TaskState.TASK_STATE_COMPLETED) return true;
  }
}

test.each([
  ["an agent's entry of a new kind", true, (key) => appendEntry({ ...key, actor: "root" }, { type: "teleported" })],
  ["a task's entry of a new kind", true, (key) => appendEntry({ ...key, actor: "task" }, { type: "teleported" })],
  ["a known entry in a new form", false, (key) => appendEntry({ ...key, actor: "root" }, { type: "told", text: 7 })],
  ["a letter of a new kind", true, (key) => stack.bus.mail.send(taskAddress(key), { id: "x", body: { type: "jump" } })],
])("%s costs no list, feed or neighbour", async (_what, canBeShown, write) => {
  const hold = gate();
  const task = await stack.submit(stack.provider.job({ answer: () => hold.pass().then(() => "Done.") }));
  await hold.reached;
  const cursor = await feedCursor();
  await write(taskKeyOf("default", task.id));
  hold.open();

  const neighbour = await stack.submit(stack.provider.job({ answer: "Fine." }));
  expect(await neighbour.result()).toBe("Fine.");
  expect(await completedInFeed(neighbour.id, cursor)).toBe(true);
  const listed = (await Array.fromAsync(stack.client.list())).map(({ id }) => id);
  expect(listed).toEqual(expect.arrayContaining([task.id, neighbour.id]));
  const shown = await task.get().then(
    ({ status }) => status.state,
    ({ reason }) => reason,
  );
  expect(shown).toBe(canBeShown ? TaskState.TASK_STATE_WORKING : "UNREADABLE_RECORD");
});

test("a task whose agent nobody can read can still be canceled, and its events are told", async () => {
  const task = await stack.submit(stack.provider.job({ steps: [call("ask_user", { question: "Which?" })] }));
  await requestsOf(task);
  await appendEntry({ ...taskKeyOf("default", task.id), actor: "root" }, { type: "teleported" });
  await task.cancel();
  expect((await eventsOf(task, "statusChanged")).at(-1).status.state).toBe(TaskState.TASK_STATE_CANCELED);
});

const writeRow = (table, tenant, key) => stack.bus.table(table, tenant, z.unknown()).update(key, () => "newer");

test("a key whose row cannot be read opens nothing, since it may have been revoked", async () => {
  const { key, secret } = await stack.client.service(TenantServiceService).createKey({ tenantId: "default" });
  const client = new CuebusClient({ url: stack.address, apiKey: secret, retryForMs: 0 });
  onTestFinished(() => client.close());
  const outcome = () =>
    client.tasks.listTasks({}).then(
      () => "opens",
      ({ reason }) => reason,
    );
  expect(await outcome()).toBe("opens");
  await writeRow("keys", "_service", key.id);
  await expect.poll(outcome).toBe("UNREADABLE_RECORD");
});

test("an API that cannot be read fails no list, and is not taken for unregistered", async () => {
  await writeRow("apis", "default", "newer");
  expect(await stack.client.service(RegistryServiceService).listApis({})).toMatchObject({ apis: [] });
  await expect(listApis(stack.bus, "default")).rejects.toMatchObject({ reason: "UNREADABLE_RECORD" });
});
