// Replicas of two versions on one bus.
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { journalSubject, mailSubject } from "../address.ts";
import { connectBus, startWorker } from "../index.ts";
import { keptLog, newTaskKey, startTestBus } from "../testing/index.ts";
import { wordsOf } from "../testing/tally.ts";

const LEFT = "an actor is left to a newer replica";
let nats;
let roles = 0;

beforeAll(async () => {
  nats = await startTestBus();
});
afterAll(() => nats.stop());

const newAddress = (role = `role${roles++}`) => ({ ...newTaskKey(), role, actor: "a" });
const send = (address, id, type) => nats.bus.mail.send(address, { id, body: { type } });
const entriesOf = async (address) => (await wordsOf(nats.bus, address)).map(({ id, by }) => `${id} by ${by}`);

/** Journals each letter as an entry of the letter's own kind. */
async function replica(role, by, kinds, beforeCommit) {
  const schema = z.discriminatedUnion(
    "type",
    kinds.map((kind) => z.looseObject({ type: z.literal(kind) })),
  );
  const crashes = [];
  const behavior = {
    role,
    entry: schema,
    message: schema,
    initial: () => ({}),
    apply() {},
    async run(actor) {
      crashes.push(actor.crashes);
      for (const letter of actor.inbox) {
        await beforeCommit?.(actor);
        await actor.commit({ take: [letter], entries: [{ ...letter.body, id: letter.id, by }] });
      }
    },
  };
  const [bus, log] = [await connectBus({ url: nats.url }), keptLog()];
  const worker = await startWorker(bus, behavior, { log });
  const stop = () => worker.stop().then(() => bus.close());
  onTestFinished(stop);
  return { log, crashes, stop };
}
const older = (role, beforeCommit) => replica(role, "older", ["known"], beforeCommit);
const newer = (role) => replica(role, "newer", ["known", "new"]);

test("letters from one of an unknown kind on wait for a newer replica, in order, and neighbours do not", async () => {
  const address = newAddress();
  const neighbour = newAddress(address.role);
  const old = await older(address.role);
  await send(address, "one", "known");
  await expect.poll(() => entriesOf(address)).toEqual(["one by older"]);
  await send(address, "two", "new");
  await expect.poll(() => old.log.lines).toEqual([LEFT]);
  await send(address, "three", "known");
  await send(neighbour, "other", "known");
  await expect.poll(() => entriesOf(neighbour)).toEqual(["other by older"]);

  const { crashes } = await newer(address.role);
  await expect.poll(() => entriesOf(address)).toEqual(["one by older", "two by newer", "three by newer"]);
  await expect.poll(async () => (await nats.bus.mail.peek(address)).size).toBe(0);
  expect([Math.max(...crashes), old.log.lines]).toEqual([0, [LEFT]]);
});

test("a step that is under way when such a letter comes is kept", async () => {
  const address = newAddress();
  await older(address.role, async (actor) => {
    await send(address, "two", "new");
    await expect.poll(() => actor.draining.aborted).toBe(true);
  });
  await send(address, "one", "known");
  await expect.poll(() => entriesOf(address)).toEqual(["one by older"]);
  await newer(address.role);
  await expect.poll(() => entriesOf(address)).toEqual(["one by older", "two by newer"]);
});

test("an older replica writes nothing to a journal that it cannot read", async () => {
  const address = newAddress();
  const first = await newer(address.role);
  await send(address, "one", "new");
  await expect.poll(() => entriesOf(address)).toEqual(["one by newer"]);
  await first.stop();
  const end = await nats.bus.journals.lastSequence(address);

  const old = await older(address.role);
  await send(address, "two", "known");
  await expect.poll(() => old.log.lines).toEqual([LEFT]);
  expect(await nats.bus.journals.lastSequence(address)).toBe(end);
  await newer(address.role);
  await expect.poll(() => entriesOf(address)).toEqual(["one by newer", "two by newer"]);
});

test.each([
  ["in a newer format", JSON.stringify({ v: 2, value: {} })],
  ["that is not JSON", "\u0000?"],
])("a record or a letter %s is kept, and hides no other task's", async (_what, data) => {
  const withRecord = { ...newAddress(), tenant: `tenant${roles}` };
  const [withLetter, neighbour] = [1, 2].map(() => ({ ...withRecord, ...newTaskKey(withRecord.tenant) }));
  const { jetstream } = nats.bus.link;
  await jetstream.publish(journalSubject("log", withRecord), data);
  await jetstream.publish(mailSubject(withLetter), data);
  const old = await older(withRecord.role);
  await Promise.all([send(withRecord, "one", "known"), send(neighbour, "other", "known")]);
  await expect.poll(() => old.log.lines).toEqual([LEFT, LEFT]);
  await expect.poll(() => entriesOf({ tenant: withRecord.tenant })).toEqual(["other by older"]);
  expect((await nats.bus.mail.peek(withRecord)).size).toBe(1);
  await expect(nats.bus.mail.peek(withLetter)).rejects.toMatchObject({ reason: "UNREADABLE_RECORD" });
});
