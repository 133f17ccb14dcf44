import { KeyScope } from "@cuebus/protocol/api";
import { taskAddress, taskKeyOf } from "@cuebus/task";
import { afterAll, expect, test, vi } from "vitest";
import { startTestGateway } from "../testing/index.ts";

const rig = await startTestGateway();
afterAll(() => rig.stop());

async function ask(task, id: string, text = "Which?") {
  const body = { type: "request", from: { role: "executor", id: "root" }, request: { id, kind: "question", text } };
  await rig.bus.mail.send(taskAddress(taskKeyOf("default", task.id)), { id, body });
  await expect.poll(() => idsFor(rig.client), { interval: 10 }).toContain(id);
}

const idsFor = (client, pageSize?: number) =>
  Array.fromAsync(client.listInputRequests({ pageSize }), ({ request }) => request.id);

test("open requests come oldest first across tasks, to whoever may see the task, and follow each change", async () => {
  const [anns, bobs] = await Promise.all(["ann", "bob"].map((user) => rig.client.submit(`For ${user}`, { user })));
  await ask(bobs, "z", "x".repeat(9_000));
  await ask(anns, "y");
  await ask(bobs, "x");
  expect(await idsFor(rig.client, 1)).toEqual(["z", "y", "x"]);
  expect(await rig.client.tasks.listInputRequests({ pageSize: 1 })).toMatchObject({
    totalSize: 3,
    requests: [{ task: { id: bobs.id, config: { user: "bob" } }, request: { truncated: true }, agent: { id: "root" } }],
  });
  expect(await idsFor(await rig.clientWith({ scope: KeyScope.KEY_SCOPE_USER, user: "ann" }))).toEqual(["y"]);

  // With nothing changed, no task's journals are read.
  const read = vi.spyOn(rig.bus.journals, "read");
  await idsFor(rig.client);
  expect(read.mock.calls.map(([key]) => key.task)).toEqual([undefined]);

  await bobs.answer("This.", "z");
  expect(await idsFor(rig.client)).toEqual(["y", "x"]);
  await bobs.cancel();
  expect(await idsFor(rig.client)).toEqual(["y"]);
});
