import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { TimeoutError } from "@nats-io/transport-node";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { mailSubject } from "../address.ts";
import { connectBus, startWorker } from "../index.ts";
import { MAIL } from "../nats/stream-rules.ts";
import { newTaskKey, startTestBus, testLog } from "../testing/index.ts";
import { tally, wordsOf } from "../testing/tally.ts";

const LEASE_MS = 2_000;
let nats;
let bus;
let roles = 0;

beforeAll(async () => {
  nats = await startTestBus();
  bus = nats.bus;
});
afterAll(() => nats.stop());

const newAddress = () => ({ ...newTaskKey(), role: `role${roles++}`, actor: "a" });
const say = (address, word, rest) => bus.mail.send(address, { id: word, body: { word, ...rest } });
const expectWords = (address, words) => expect.poll(() => wordsOf(bus, address)).toEqual(words);
const expectEmptyMailbox = (address) => expect.poll(async () => (await bus.mail.peek(address)).size).toBe(0);

/** A replica: its own connection and its own caches. */
async function replica(behavior, options) {
  const own = await connectBus({ url: nats.url });
  const worker = await startWorker(own, behavior, { log: testLog, leaseMs: LEASE_MS, ...options });
  onTestFinished(async () => {
    await worker.stop();
    await own.close();
  });
  return worker;
}

async function workerProcess(role) {
  const script = new URL("../testing/tally-worker.ts", import.meta.url).pathname;
  const child = spawn(process.execPath, [script, nats.url, role], { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => child.kill("SIGKILL"));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const nextLine = async () => (await lines.next()).value;
  expect(await nextLine()).toBe("ready");
  return { child, nextLine };
}

test("three replicas take each of many letters once, though every one is delivered twice", async () => {
  const address = newAddress();
  await Promise.all([1, 2, 3].map(() => replica(tally(address.role))));
  const words = Array.from({ length: 60 }, (_, n) => `w${n}`);
  for (const word of words) {
    await say(address, word, { forward: ["b"] });
    // With no message id, the broker cannot tell that this is a repeat.
    const again = JSON.stringify({ v: 1, value: { id: word, body: { word, forward: ["b"] } } });
    await bus.link.jetstream.publish(mailSubject(address), again);
  }
  await expectEmptyMailbox(address);
  await expectEmptyMailbox({ ...address, actor: "b" });
  expect((await wordsOf(bus, address)).toSorted()).toEqual(words.toSorted());
  expect((await wordsOf(bus, { ...address, actor: "b" })).toSorted()).toEqual(words.toSorted());
});

test("a run that outlasts three leases runs once", async () => {
  const address = newAddress();
  let runs = 0;
  const slow = tally(address.role, { beforeCommit: () => sleep(3.2 * LEASE_MS, runs++) });
  await Promise.all([replica(slow), replica(slow)]);
  await say(address, "slow");
  await expectWords(address, ["slow"]);
  expect(runs).toBe(1);
});

test("when a replica is killed and nobody sends anything, another finishes its work", async () => {
  const address = newAddress();
  const { child, nextLine } = await workerProcess(address.role);
  await say(address, "orphan");
  expect(await nextLine()).toBe("holding");
  child.kill("SIGKILL");
  const crashes = [];
  await replica(tally(address.role, { beforeCommit: (actor) => crashes.push(actor.crashes) }));
  await expectWords(address, ["orphan"]);
  expect(crashes).toEqual([1]);
});

test("a replica that is frozen, replaced and thawed writes nothing and acknowledges nothing", async () => {
  const address = newAddress();
  const { child, nextLine } = await workerProcess(address.role);
  await say(address, "once");
  expect(await nextLine()).toBe("holding");
  child.kill("SIGSTOP");
  const [tookOver, mayCommit] = [Promise.withResolvers(), Promise.withResolvers()];
  await replica(
    tally(address.role, {
      beforeCommit: () => {
        tookOver.resolve();
        return mayCommit.promise;
      },
    }),
  );
  await tookOver.promise;

  child.stdin.write("go\n");
  child.kill("SIGCONT");
  expect(await nextLine()).toBe("FencedError");
  await sleep(200);
  expect(await wordsOf(bus, address)).toEqual([]);
  expect((await bus.mail.peek(address)).size).toBe(1);

  mayCommit.resolve();
  await expectEmptyMailbox(address);
  expect(await wordsOf(bus, address)).toEqual(["once"]);
});

test("a letter that was committed but never sent is sent by the successor", async () => {
  const address = newAddress();
  const own = await connectBus({ url: nats.url });
  const { promise: cutOff, resolve } = Promise.withResolvers();
  own.mail.send = async () => {
    await own.close();
    resolve();
    throw new Error("The replica is gone.");
  };
  const doomed = await startWorker(own, tally(address.role), { log: testLog, leaseMs: LEASE_MS });
  await say(address, "relay", { forward: ["b"] });
  await cutOff;
  await doomed.stop();
  expect(await wordsOf(bus, address)).toEqual(["relay"]);

  await replica(tally(address.role));
  await expectWords({ ...address, actor: "b" }, ["relay"]);
  expect(await wordsOf(bus, address)).toEqual(["relay"]);
});

test("an append that lands though its answer is lost is not made twice", async () => {
  const address = newAddress();
  const own = await connectBus({ url: nats.url });
  const append = own.journals.append.bind(own.journals);
  own.journals.append = (...args) => append(...args).then(() => Promise.reject(new TimeoutError()));
  const worker = await startWorker(own, tally(address.role), { log: testLog });
  await say(address, "one", { forward: ["b"] });
  await expectWords({ ...address, actor: "b" }, ["one"]);
  await expectEmptyMailbox(address);
  await worker.stop();
  await own.close();
  expect(await wordsOf(bus, address)).toEqual(["one"]);
});

test("a stopping worker hands its actor over, which counts as no crash", async () => {
  const address = newAddress();
  const holding = Promise.withResolvers();
  const stuck = tally(address.role, {
    async beforeCommit(actor) {
      holding.resolve();
      await once(actor.signal, "abort");
      actor.signal.throwIfAborted();
    },
  });
  // With so long a lease, only a handover lets the test end in time.
  const first = await replica(stuck, { leaseMs: 600_000 });
  await say(address, "moved");
  await holding.promise;
  const crashes = [];
  await replica(tally(address.role, { beforeCommit: (actor) => crashes.push(actor.crashes) }), { leaseMs: 600_000 });
  await first.stop({ graceMs: 50 });
  await expectWords(address, ["moved"]);
  expect(crashes).toEqual([0]);
});

test("a held actor is handed over, takes no slot, and goes on with its mail in order once it is let go", async () => {
  const held = newAddress();
  const other = { ...newTaskKey(), role: held.role, actor: "a" };
  const own = await connectBus({ url: nats.url });
  let isHeld = false;
  own.holds.decideBy(({ task }) => isHeld && task === held.task);
  const running = Promise.withResolvers();
  const crashes = [];
  const behavior = tally(held.role, {
    async beforeCommit(actor) {
      if (crashes.push(actor.crashes) > 1) return;
      running.resolve();
      await once(actor.signal, "abort");
      actor.signal.throwIfAborted();
    },
  });
  const worker = await startWorker(own, behavior, { log: testLog, slots: 1, leaseMs: 600_000 });
  onTestFinished(() => worker.stop().then(() => own.close()));
  await say(held, "first");
  await running.promise;
  isHeld = true;
  own.holds.changed({ task: held.task });
  await say(held, "second");
  await say(other, "passes");
  await expectWords(other, ["passes"]);
  expect(await wordsOf(bus, held)).toEqual([]);
  isHeld = false;
  own.holds.changed({ task: held.task });
  await expectWords(held, ["first", "second"]);
  await expectEmptyMailbox(held);
  expect(crashes).toEqual([0, 0, 0, 0]);
});

test("a running actor hears new mail though its worker has no free slot", async () => {
  const address = newAddress();
  const running = Promise.withResolvers();
  const behavior = tally(address.role, {
    async beforeCommit(actor, letter) {
      running.resolve();
      while (letter.id === "first" && actor.inbox.length < 2) await sleep(5);
    },
  });
  await replica(behavior, { slots: 1 });
  await say(address, "first");
  await running.promise;
  await say(address, "second");
  await expectWords(address, ["first", "second"]);
});

test("a letter for an actor that runs in the same process goes to its journal, and not to its mailbox", async () => {
  const address = newAddress();
  const neighbour = { ...address, actor: "b" };
  const [running, mayCommit] = [Promise.withResolvers(), Promise.withResolvers()];
  const behavior = tally(address.role, {
    async beforeCommit(_actor, letter) {
      if (letter.id !== "busy") return;
      running.resolve();
      await mayCommit.promise;
    },
  });
  await replica(behavior);
  await say(neighbour, "busy");
  await running.promise;
  const posted = bus.link.connection.subscribe(mailSubject(neighbour));
  await bus.link.connection.flush();

  await say(address, "near", { forward: ["b"] });
  await expectEmptyMailbox(address);
  const records = await Array.fromAsync(bus.journals.read(neighbour));
  expect(records.flatMap(({ mail = [] }) => mail.map(({ id }) => id))).toContain("near");
  mayCommit.resolve();
  await expectWords(neighbour, ["busy", "near"]);
  expect(posted.getReceived()).toBe(0);
});

test("a parked actor holds no slot, and a scheduled letter arrives no sooner than its time", async () => {
  const address = newAddress();
  const arrivals = {};
  const behavior = tally(address.role, { beforeCommit: (actor) => (arrivals[actor.address.actor] = Date.now()) });
  await replica(behavior, { slots: 1 });
  const at = Date.now() + 700;
  const children = Array.from({ length: 20 }, (_, n) => `child${n}`);
  await say(address, "later", { forward: children, at });
  await expect.poll(() => Object.keys(arrivals).length).toBe(21);
  expect(Math.min(...children.map((child) => arrivals[child]))).toBeGreaterThanOrEqual(at);
});

test("a claim whose lease message has vanished does not strand the actor", async () => {
  const address = newAddress();
  const { child, nextLine } = await workerProcess(address.role);
  await say(address, "first");
  expect(await nextLine()).toBe("holding");
  child.kill("SIGKILL");
  await bus.link.manager.streams.purge(MAIL, { filter: mailSubject(address) });
  await replica(tally(address.role));
  await say(address, "second");
  await expectWords(address, ["first", "second"]);
});

test("a run that throws is run again, and knows how often it has failed", async () => {
  const address = newAddress();
  const crashes = [];
  const flaky = (actor) => crashes.push(actor.crashes) < 3 && Promise.reject(new Error("a bug"));
  await replica(tally(address.role, { beforeCommit: flaky }));
  await say(address, "stubborn");
  await expectWords(address, ["stubborn"]);
  expect(crashes).toEqual([0, 1, 2]);
});

test("8 MB travel by reference through a mailbox, a journal and an outbox", async () => {
  const address = newAddress();
  await replica(tally(address.role));
  const word = "😀0123456789".repeat(600_000);
  await bus.mail.send(address, { id: "big", body: { word, forward: ["b"] } });
  await expect.poll(async () => (await wordsOf(bus, { ...address, actor: "b" }))[0] === word).toBe(true);
});
