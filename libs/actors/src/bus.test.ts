import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { journalSubject } from "./address.ts";
import { CHUNK_BYTES, connectBus, startEmbeddedNats, startWorker } from "./index.ts";
import { BLOBS } from "./nats/stream-rules.ts";
import { NATS_SERVER, newTaskKey, startTestBus, testLog } from "./testing/index.ts";
import { tally, wordsOf } from "./testing/tally.ts";

let nats;
let bus;

beforeAll(async () => {
  nats = await startTestBus();
  bus = nats.bus;
});
afterAll(() => nats.stop());

const recordOf = (word) => JSON.stringify({ id: word, at: 0, step: { entries: [word] } });

test("a blob comes back whole, is stored once, and stays within its thread", async () => {
  const key = newTaskKey();
  const bytes = randomBytes(2 * CHUNK_BYTES + 1);
  const storedChunks = async () => (await bus.link.manager.streams.info(BLOBS)).state.messages;
  const before = await storedChunks();
  const [ref] = await Promise.all([bus.blobs(key).put(bytes), bus.blobs(key).put(bytes)]);
  expect((await bus.blobs(key).get(ref)).equals(bytes)).toBe(true);
  expect((await storedChunks()) - before).toBe(3);
  await expect(bus.blobs(newTaskKey()).get(ref)).rejects.toThrow("is missing");
});

test("an append to a journal that has moved on is refused", async () => {
  const key = { ...newTaskKey(), actor: "a" };
  await bus.journals.append(key, 0, recordOf("first"));
  await expect(bus.journals.append(key, 0, recordOf("fork"))).rejects.toThrow("wrong last sequence");
  expect(await wordsOf(bus, key)).toEqual(["first"]);
});

test("a follower gets the records of all a task's actors once and in order, across pages", async () => {
  const task = newTaskKey();
  const heads = { a: 0, b: 0 };
  const write = async (from, to) => {
    for (let n = from; n < to; n++) {
      const actor = n % 3 ? "a" : "b";
      heads[actor] = await bus.journals.append({ ...task, actor }, heads[actor], recordOf(String(n)));
    }
  };
  await write(0, 1_050);
  const writing = write(1_050, 1_100);
  const seen = [];
  for await (const record of bus.journals.follow(task, 0, new AbortController().signal)) {
    if (seen.push(Number(record.id)) === 1_100) break;
  }
  await writing;
  expect(seen).toEqual(Array.from({ length: 1_100 }, (_, n) => n));
});

test("a record of a newer format is refused, not misread", async () => {
  const key = { ...newTaskKey(), actor: "a" };
  await bus.link.jetstream.publish(journalSubject("log", key), JSON.stringify({ v: 2, value: {} }));
  await expect(wordsOf(bus, key)).rejects.toThrow("(in format 2). A newer one probably wrote it");
});

test.each(["*", ">", "a.b", "a b", "", "x".repeat(65)])("%j cannot become part of a subject", async (task) => {
  await expect(wordsOf(bus, { ...newTaskKey(), task })).rejects.toThrow("Not a subject token");
});

test("the server wants its credential, and the error does not repeat the wrong one", async () => {
  const wrong = new URL(nats.url);
  wrong.username = "not-the-token";
  const error = await connectBus({ url: wrong.href }).catch((thrown) => thrown);
  expect(error.message).toMatch(/^Cannot connect to NATS at .*Authorization Violation/);
  expect(error.message).not.toContain("not-the-token");
});

test("a worker carries on across a restart of the embedded server", async () => {
  const folder = await mkdtemp(join(tmpdir(), "cuebus nats "));
  const options = { folder, program: NATS_SERVER, log: testLog };
  let server = await startEmbeddedNats(options);
  const own = await connectBus({ url: server.url });
  const address = { ...newTaskKey(), role: "tally", actor: "a" };
  const worker = await startWorker(own, tally(address.role), { log: testLog });
  onTestFinished(async () => {
    await worker.stop();
    await own.close();
    await server.stop();
    await rm(folder, { recursive: true });
  });
  expect(new URL(server.url).hostname).toBe("127.0.0.1");
  await own.mail.send(address, { id: "1", body: { word: "before" } });

  const next = startEmbeddedNats({ ...options, port: Number(new URL(server.url).port), token: server.token });
  await server.stop();
  server = await next;
  await own.mail.send(address, { id: "2", body: { word: "after" } });
  await expect.poll(() => wordsOf(own, address)).toEqual(["before", "after"]);
});

test("a missing server program is named", async () => {
  const folder = await mkdtemp(join(tmpdir(), "cuebus-nats-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await expect(startEmbeddedNats({ folder, program: "no-such-server", log: testLog })).rejects.toThrow(
    /no-such-server did not start.*not found/s,
  );
});
