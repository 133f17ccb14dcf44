import { CuebusClient } from "@cuebus/client/source";
import { MemoryServiceService, TaskState, TenantServiceService } from "@cuebus/protocol/api";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { gate, type Stack, startStack } from "../support/index.ts";

let stack: Stack;
beforeAll(async () => {
  stack = await startStack({ parts: ["gateway", "executor"], slots: 4, gateway: { settings: { maxRunningTasks: 3 } } });
});
afterAll(() => stack.stop());

async function clientOf(tenantId: string) {
  const { secret } = await stack.client.service(TenantServiceService).createKey({ tenantId });
  const client = new CuebusClient({ url: stack.address, apiKey: secret });
  onTestFinished(() => client.close());
  return client;
}

test("another tenant's events and memories are not there", async () => {
  const [owner, stranger] = [await clientOf("owner"), await clientOf("stranger")];
  const { value: ownersStart } = await owner.tasks.watchEvents({}).next();
  await (await owner.submit(stack.provider.job({}).prompt, { review: false })).result();
  const own = await stranger.submit(stack.provider.job({}).prompt, { review: false });
  for await (const { event } of stranger.tasks.watchEvents({ fromStart: true })) {
    if (event) expect(event.taskId).toBe(own.id);
    if (event?.kind?.$case === "agentFinished") break;
  }
  await expect(stranger.tasks.watchEvents({ afterCursor: ownersStart.cursor }).next()).rejects.toMatchObject({
    reason: "INVALID_CURSOR",
  });

  const [ours, theirs] = [owner, stranger].map((client) => client.service(MemoryServiceService));
  const { memory } = await ours.addMemory({ text: "Use metres." });
  for (const change of [theirs.acceptMemory, theirs.rejectMemory, theirs.forgetMemory]) {
    await expect(change({ memoryId: memory.id })).rejects.toMatchObject({ code: "NOT_FOUND" });
  }
  expect([(await ours.listMemories({})).totalSize, (await theirs.listMemories({})).totalSize]).toEqual([1, 0]);
});

test("one tenant's backlog, far longer than the workers have slots, does not hold up another's task", async () => {
  const [loud, quiet] = [await clientOf("loud"), await clientOf("quiet")];
  const hold = gate();
  const endless = stack.provider.job({ answer: () => hold.pass().then(() => "Done.") });
  await Promise.all(Array.from({ length: 60 }, () => loud.submit(endless.prompt, { review: false })));
  await expect.poll(() => endless.exchanges.length).toBe(3);

  expect(await (await quiet.submit(stack.provider.job({}).prompt, { review: false })).result()).toBe("All done.");
  const queued = await loud.tasks.listTasks({ states: [TaskState.TASK_STATE_SUBMITTED] });
  expect([queued.totalSize, endless.exchanges.length]).toEqual([57, 3]);
});
