import { hash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { CuebusError } from "@cuebus/system";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { connectBus } from "../index.ts";
import { startTestBus } from "../testing/index.ts";

let nats;
let bus;

beforeAll(async () => {
  nats = await startTestBus();
  bus = nats.bus;
});
afterAll(() => nats.stop());

async function replica() {
  const own = await connectBus({ url: nats.url });
  onTestFinished(() => own.close());
  return own;
}

test("each request is answered by one replica", async () => {
  const served = [];
  for (const name of ["a", "b"]) {
    await (await replica()).serve("double", z.number(), (n) => served.push(name) && 2 * n);
  }
  const numbers = Array.from({ length: 50 }, (_, n) => n);
  expect(await Promise.all(numbers.map((n) => bus.ask("double", n, z.number())))).toEqual(numbers.map((n) => 2 * n));
  expect(served).toHaveLength(50);
  expect(new Set(served).size).toBe(2);
});

test.each([["😀x".repeat(2_000_000)], [undefined], [null]])("value %# crosses both ways", async (value) => {
  await (await replica()).serve("echo", z.string().nullish(), (request) => request);
  expect((await bus.ask("echo", value, z.string().nullish())) === value).toBe(true);
});

test("failures arrive with their kind, reason and message", async () => {
  await (await replica()).serve("fail", z.boolean(), (known) => {
    throw known ? new CuebusError("not_found", "NO_SUCH_API", "No such API.") : new Error("a bug");
  });
  const failure = (name, request) => bus.ask(name, request, z.never()).catch((error) => error);
  expect(await failure("fail", true)).toStrictEqual(new CuebusError("not_found", "NO_SUCH_API", "No such API."));
  expect(await failure("fail", false)).toMatchObject({ reason: "SERVICE_FAILED", message: "a bug" });
  expect(await failure("fail", "yes")).toMatchObject({ kind: "invalid", reason: "BAD_REQUEST" });
  expect(await failure("absent", 1)).toMatchObject({ reason: "NO_SERVICE", message: /absent/ });
});

test("on a cluster, a service that is out of sight for a while is waited for", async () => {
  const [asker, server] = [await replica(), await replica()];
  asker.link.isReplicated = true;
  const asked = asker.ask("back", null, z.string());
  // One server would have been believed by the time that this is.
  await expect(bus.ask("back", null, z.string())).rejects.toMatchObject({ reason: "NO_SERVICE" });
  await expect(bus.ask("back", null, z.string())).rejects.toMatchObject({ reason: "NO_SERVICE" });
  await server.serve("back", z.null(), () => "here");
  expect(await asked).toBe("here");
});

test("a handler learns that its asker has left, by a signal or a timeout", async () => {
  const [begun, left] = [Promise.withResolvers(), []];
  await (await replica()).serve("slow", z.string(), async (name, signal) => {
    begun.resolve();
    await once(signal, "abort");
    left.push(name);
  });
  const leave = new AbortController();
  const asked = bus.ask("slow", "signal", z.never(), { signal: leave.signal });
  await begun.promise;
  leave.abort(new Error("enough"));
  await expect(asked).rejects.toThrow("enough");
  await expect(bus.ask("slow", "late", z.never(), { timeoutMs: 100 })).rejects.toMatchObject({
    reason: "SERVICE_TIMEOUT",
  });
  await expect.poll(() => left).toContain("signal");
});

test("a replica that does not react is passed over, and no handler runs twice", async () => {
  const own = await replica();
  const deaf = own.link.connection.subscribe("cuebus.service.count", { queue: "replicas", max: 1 });
  await own.link.connection.flush();
  let runs = 0;
  const asked = bus.ask("count", null, z.number());
  await expect.poll(() => deaf.getReceived()).toBe(1);
  await own.serve("count", z.null(), () => ++runs);
  expect(await asked).toBe(1);
});

test("a stopping service finishes its open calls and takes no more", async () => {
  const [begun, mayEnd] = [Promise.withResolvers(), Promise.withResolvers()];
  const service = await (await replica()).serve("last", z.null(), () => {
    begun.resolve();
    return mayEnd.promise;
  });
  const asked = bus.ask("last", null, z.string());
  await begun.promise;
  const stopped = service.stop({ graceMs: 60_000 });
  const reasonOfNext = () => bus.ask("last", 0, z.never(), { mayBeAbsent: true }).catch((error) => error.reason);
  await expect.poll(reasonOfNext).toBe("NO_SERVICE");
  mayEnd.resolve("done");
  expect(await asked).toBe("done");
  await stopped;
});

test("a stream carries its header, and bytes both ways at once", async () => {
  await (await replica()).serveStream("pipe", z.object({ greeting: z.string() }), ({ greeting }, stream) => {
    stream.write(greeting);
    stream.pipe(stream);
  });
  const pieces = Array.from({ length: 40 }, (_, n) => randomBytes(n * 9_001));
  const stream = await bus.openStream("pipe", { greeting: "hello" });
  const [echo] = await Promise.all([buffer(stream), pipeline(Readable.from(pieces), stream)]);
  expect(hash("sha1", echo)).toBe(hash("sha1", Buffer.concat([Buffer.from("hello"), ...pieces])));
});

test("a writer waits for a reader that does not read", async () => {
  const own = await replica();
  let written = 0;
  await own.serveStream("flood", z.null(), async (_header, stream) => {
    for (; written < 20 << 20; written += 1 << 16)
      if (!stream.write(Buffer.alloc(1 << 16))) await once(stream, "drain");
    stream.end();
  });
  const stream = await bus.openStream("flood", null);
  await expect.poll(() => stream.readableLength).toBeGreaterThanOrEqual(1 << 20);
  await Promise.all([own.isReady(), bus.isReady()]);
  expect(written).toBeLessThan(2 << 20);
  expect((await buffer(stream)).length).toBe(20 << 20);
});

test("a peer's last words are read though it has closed", async () => {
  await (await replica()).serveStream("curt", z.null(), (_header, stream) => {
    stream.end("no", () => stream.destroy());
  });
  const stream = await bus.openStream("curt", null);
  await new Promise((resolve) => stream.write(Buffer.alloc(4 << 20), resolve));
  expect(String(await buffer(stream))).toBe("no");
});

test.each(["server", "opener"])("when the %s vanishes, the other end fails", async (who) => {
  const [server, opener] = [await replica(), await replica()];
  const accepted = Promise.withResolvers();
  await server.serveStream("quiet", z.null(), (_header, stream) => accepted.resolve(stream));
  const ends = { server: await opener.openStream("quiet", null), opener: await accepted.promise };
  const failed = once(ends[who], "error");
  await { server, opener }[who].close();
  expect((await failed)[0]).toMatchObject({ kind: "unavailable", reason: "PEER_LOST" });
});
