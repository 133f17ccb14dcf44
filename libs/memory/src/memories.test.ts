import { startTestBus } from "@cuebus/actors/testing";
import { afterAll, expect, test } from "vitest";
import { Memories, mintMemoryId } from "./memories.ts";
import { MemoryRow, rivalsOf, withoutReplaced } from "./memory.ts";

const nats = await startTestBus();
afterAll(() => nats.stop());

const proposal = (text: string) => ({
  ...{ id: mintMemoryId(text), text, appliesWhen: "", replaces: [] },
  basis: { task: "t", quote: text, quoteFound: true },
});
const storedTypes = async (tenant: string) =>
  Array.fromAsync(nats.bus.table("memories", tenant, MemoryRow).rows(), ({ value }) => value.type);

test("a proposal that is stored again is not doubled, reset or brought back", async () => {
  const memories = new Memories(nats.bus, "repeats");
  const [kept, rejected] = [proposal("kept"), proposal("rejected")];
  for (let round = 0; round < 2; round++) {
    await Promise.all([memories.propose(kept), memories.propose(rejected)]);
    await Promise.all([memories.accept(kept.id, { text: "edited" }), memories.reject(rejected.id)]);
  }
  await Promise.all([memories.propose(kept), memories.propose(rejected)]);
  expect(await memories.list()).toMatchObject([{ text: "edited", acceptedAt: expect.any(Number) }]);
  expect((await storedTypes("repeats")).sort()).toEqual(["accepted", "closed", "written"]);
  await expect(memories.accept(kept.id, { text: "other" })).rejects.toMatchObject({ kind: "conflict" });
  await expect(memories.reject(kept.id)).rejects.toMatchObject({ kind: "conflict" });
});

test("forgetting wins a race with accepting, and leaves no words", async () => {
  const [one, other] = [new Memories(nats.bus, "races"), new Memories(nats.bus, "races")];
  for (let round = 0; round < 10; round++) {
    const { id } = proposal(String(round));
    await one.propose(proposal(String(round)));
    await other.list();
    await Promise.all([one.accept(id).catch(() => {}), other.forget(id)]);
  }
  expect([await one.list(), await other.list()]).toEqual([[], []]);
  expect(await storedTypes("races")).toEqual(Array(10).fill("closed"));
});

test("of proposals that replace the same memory one stands, in turn, at once, and after an edit", async () => {
  const [one, other] = [new Memories(nats.bus, "rivals"), new Memories(nats.bus, "rivals")];
  const texts = async () => (await other.list()).map(({ text }) => text);
  const old = await one.add({ text: "old", appliesWhen: "" });
  const [a, b, c, d] = ["a", "b", "c", "d"].map((text) => ({ ...proposal(text), replaces: [old.id] }));
  for (const each of [a, b, c, d]) await one.propose(each);
  await one.accept(a.id);
  const edited = await one.edit(a.id, { text: "a, edited" });
  expect(rivalsOf(await one.find(b.id), await one.list())).toEqual([edited]);
  await other.accept(b.id);
  expect(await texts()).toEqual(["b", "c", "d"]);
  await Promise.allSettled([one.accept(c.id), other.accept(d.id)]);
  expect([["c"], ["d"]]).toContainEqual(await texts());
});

test("an edit is one write, keeps whose the memory is and what it rests on, and leaves no old words", async () => {
  const [one, other] = [new Memories(nats.bus, "edits"), new Memories(nats.bus, "edits")];
  const first = { ...proposal("first"), user: "ann" };
  await one.propose(first);
  await expect(one.edit(first.id, { text: "early" })).rejects.toMatchObject({ reason: "MEMORY_NOT_ACCEPTED" });
  const accepted = await one.accept(first.id, { appliesWhen: "reports" });
  expect(await one.edit(first.id, { text: " first " })).toEqual(accepted);
  const edited = await one.edit(first.id, { text: "second" });
  expect(edited).toMatchObject({ text: "second", appliesWhen: "reports", user: "ann", basis: first.basis });
  expect(withoutReplaced([accepted, edited])).toEqual([edited]);
  expect(await other.edit(first.id, { text: "second" }, "ann")).toEqual(edited);
  for (const text of ["second", "a wrong guess"])
    await expect(other.edit(first.id, { text }, "bob")).rejects.toMatchObject({ reason: "MEMORY_NOT_FOUND" });
  expect((await storedTypes("edits")).sort()).toEqual(["closed", "written"]);

  const race = await Promise.allSettled([one.edit(edited.id, { text: "x" }), other.edit(edited.id, { text: "y" })]);
  expect(race.map(({ reason }) => reason?.reason).sort()).toEqual(["MEMORY_CHANGED", undefined]);
  expect(await one.list()).toEqual(race.flatMap(({ value }) => value ?? []));
});

test("added words are one line, once for each owner, and refused if empty or too long", async () => {
  const memories = new Memories(nats.bus, "adding");
  const add = (text: string, user?: string) => memories.add({ text, appliesWhen: "" }, { user });
  const first = await add("Be brief.\r\n\x1b Always. ");
  expect(first.text).toBe("Be brief. Always.");
  expect((await add("Be brief. Always.")).id).toBe(first.id);
  expect((await add("Be brief. Always.", "someone")).id).not.toBe(first.id);
  await expect(add(" \n")).rejects.toMatchObject({ reason: "MEMORY_EMPTY" });
  await expect(add("x".repeat(2_001))).rejects.toMatchObject({ reason: "MEMORY_TOO_LONG" });
  for (const id of ["*", "0123456789ab"])
    await expect(memories.forget(id)).rejects.toMatchObject({ kind: "not_found" });
});
