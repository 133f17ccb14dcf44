import { storedSubjects } from "@cuebus/actors/testing";
import { applyToView, emptyView, loadSnapshot, saveSnapshot, snapshotTable, TaskViews, taskKeyOf } from "@cuebus/task";
import { expect, onTestFinished, test } from "vitest";
import { call, gate, startStack } from "../support/index.ts";

test("a long task's snapshots are made unasked, say what its journals do, and go with it", async () => {
  const stack = await startStack({ isPatient: true });
  onTestFinished(() => stack.stop());
  const { bus, client } = stack;
  const held = gate();
  const write = () => held.pass().then(() => call("file_write", { path: "report.md", content: "Done." }));
  const task = await stack.submit(stack.provider.job({ steps: [write, call("ask_user", { question: "More?" })] }));
  const key = taskKeyOf("default", task.id);
  await held.reached;
  // Far quicker than 500 steps.
  const pad = (n) => bus.journals.append({ ...key, actor: `padding${n}` }, 0, JSON.stringify({ id: `${n}`, at: 0 }));
  await Promise.all(Array.from({ length: 2_000 }, (_, n) => pad(n)));
  held.open();

  const storedSteps = async () => (await loadSnapshot(bus, key, "explanation"))?.value.steps.length;
  await expect.poll(storedSteps).toBe(2);
  const outdated = await loadSnapshot(bus, key, "explanation");
  await client.tasks.answerRequest({ taskId: task.id, answer: { text: "No." } });
  await task.result();
  await expect.poll(storedSteps).toBe(3);

  const read = () => Promise.all([task.get(), client.tasks.explainTask({ taskId: task.id })]);
  const before = await read();
  expect(before[0].artifacts.map(({ name }) => name)).toContain("report.md");
  await stack.restart("gateway");
  expect(await read()).toEqual(before);
  await saveSnapshot(bus, key, "explanation", outdated);
  expect(await read()).toEqual(before);
  const { events } = await client.tasks.listTaskEvents({ taskId: task.id, afterCursor: before[0].recentCursor });
  expect([events[0].kind.$case, events.at(-1).kind.$case]).toEqual(["modelCallFinished", "statusChanged"]);

  const folded = emptyView();
  for await (const record of bus.journals.read(key)) applyToView(folded, record);
  const { sequence, value } = await loadSnapshot(bus, key, "view");
  expect(sequence).toBeLessThan(folded.sequence);
  // The mark shows that the view went on from its snapshot.
  await saveSnapshot(bus, key, "view", { sequence, value: { ...value, mark: true } });
  expect(await new TaskViews(bus).get(key)).toStrictEqual({ ...folded, mark: true });
  const table = snapshotTable(bus, key, "view");
  const sound = await table.get(key.task);
  for (const fault of [{ recordId: "from before a restore" }, { writer: "another version" }, { value: "AAAA" }]) {
    await table.update(key.task, () => ({ ...sound, ...fault }));
    expect(await loadSnapshot(bus, key, "view")).toBeUndefined();
  }

  const snapshots = async () => (await storedSubjects(bus)).filter((subject) => subject.includes("-snapshots."));
  expect(await snapshots()).toHaveLength(3);
  await task.delete();
  expect(await snapshots()).toEqual([]);
});
