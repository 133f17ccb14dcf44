import { randomUUID } from "node:crypto";
import { startTestBus } from "@cuebus/actors/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { applyToView, emptyView, mintTaskKey, snapshotTable, TaskViews } from "./index.ts";

const key = mintTaskKey("default", {});
const heads = { task: 0, root: 0 };
let nats;
beforeAll(async () => {
  nats = await startTestBus();
});
afterAll(() => nats.stop());

async function append(actor, entry) {
  const record = JSON.stringify({ id: randomUUID(), at: Date.now(), step: { entries: [entry] } });
  heads[actor] = await nats.bus.journals.append({ ...key, actor }, heads[actor], record);
}

async function ask(times) {
  for (let step = 1; step <= times; step++) await append("root", { type: "asking", step, model: "scripted" });
}

/** By a replica with nothing cached. */
async function look() {
  const { bus } = nats;
  let read = 0;
  async function* counted(...range) {
    for await (const record of bus.journals.read(...range)) {
      read++;
      yield record;
    }
  }
  const counting = { isEncrypting: true, table: bus.table.bind(bus), journals: { read: counted } };
  const view = await new TaskViews(counting).get(key);
  const folded = emptyView();
  for await (const record of bus.journals.read(key)) applyToView(folded, record);
  expect(view).toStrictEqual(folded);
  return { read, view };
}

test("a long task's view is read from its snapshot, unless that is not of these records or this version", async () => {
  const lists = { instructions: [], allow: [], files: [], limits: {}, metadata: {}, workspace: {} };
  const submission = { ...lists, text: "Go on.", agent: "executor", approve: "never", unattended: false };
  await append("task", { type: "submitted", submission });
  await ask(2_000);
  expect((await look()).read).toBeGreaterThan(2_000);
  await ask(10);
  await append("task", { type: "steered", messageId: "m", text: "Faster." });
  const { read, view } = await look();
  expect(read).toBeLessThan(250);
  expect([view.status.earlySteers, view.landmarks]).toEqual([["Faster."], [1_800, 2_000]]);

  for (const fault of [{ recordId: "from before a restore" }, { writer: "another" }, { value: "AAAA" }]) {
    await snapshotTable(nats.bus, key, "view").update(key.task, (snapshot) => ({ ...snapshot, ...fault }));
    expect((await look()).read).toBeGreaterThan(2_000);
  }
});
