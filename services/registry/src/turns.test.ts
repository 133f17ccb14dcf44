import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, constants, zstdCompressSync } from "node:zlib";
import { forwardHttp } from "@cuebus/registry";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { described, MODEL_KEY, startRig, startSite } from "./testing/index.ts";

const rig = await startRig();
afterAll(() => rig.stop());

const address = "127.0.0.1";
const inBrotli = (text) => ({ address, headers: { "content-encoding": "br" }, body: [brotliCompressSync(text)] });

async function setUp(answer) {
  const [site, tenant] = [await startSite(answer), rig.newTenant()];
  onTestFinished(site.stop);
  return { site, tenant, task: await tenant.newTask({ approve: "never" }) };
}

/** Enough for the request to be sent on before its end has come. */
async function* endingAfter(held) {
  yield brotliCompressSync(Buffer.alloc(1_100_000), { finishFlush: constants.BROTLI_OPERATION_FLUSH });
  await held;
  yield Buffer.from([0b11]);
}

const FIND = described({ "/": { post: { operationId: "find", requestBody: { content: { "text/plain": {} } } } } });

test.each([
  ["requests in Brotli", (task, { url }, held) => task.http("POST", url, { ...inBrotli(""), body: endingAfter(held) })],
  ["large calls", (task) => task.call("api", "find", { body: "a".repeat(300_000) })],
])("a task's %s take turns, which no other task waits for", async (_, send) => {
  const held = Promise.withResolvers();
  const { site, tenant, task } = await setUp(() => held.promise);
  await tenant.registerOpenApi("api", FIND, site.url);
  const replies = Array.from({ length: 7 }, () => send(task, site, held.promise));
  await expect.poll(() => site.requests.length, { timeout: 10_000 }).toBeGreaterThan(3);
  replies.push(send(await tenant.newTask({ approve: "never" }), site, held.promise));
  await expect.poll(() => site.requests.length, { timeout: 10_000 }).toBeGreaterThan(4);
  await sleep(100);
  expect(site.requests.length).toBe(5);
  held.resolve("done");
  expect((await Promise.all(replies)).map(({ text }) => text)).toEqual(Array(8).fill("done"));
});

test("a request that is refused gives up its turn, though most of its body is unread", async () => {
  const { site, task } = await setUp(() => "done");
  const leak = inBrotli(MODEL_KEY.padEnd(1_500_000));
  const refused = await Promise.all(Array.from({ length: 5 }, () => task.http("POST", site.url, leak)));
  expect(refused.map(({ call }) => call.reason)).toEqual(Array(5).fill("SECRET_OUTBOUND"));
});

test("replies in Brotli take turns, and a reader who leaves gives up its turn or its place", async () => {
  const { site, tenant, task } = await setUp(({ url }, response) => {
    response.setHeader("content-encoding", "br").write(brotliCompressSync("text").subarray(0, -1));
    if (url === "/whole") return brotliCompressSync("text").subarray(-1);
  });
  const request = { method: "GET", url: site.url, headers: {}, address };
  const open = [];
  while (open.length < 9) open.push(await forwardHttp(rig.bus, { task: task.key, policy: undefined, request }));
  const waiting = task.http("GET", `${site.url}/whole`, { address });
  const other = await tenant.newTask();
  expect((await other.http("GET", `${site.url}/whole`, { address })).text).toBe("text");
  expect(await Promise.race([waiting, sleep(100, "waits")])).toBe("waits");
  for (const index of [8, 0]) open[index].body.destroy();
  expect((await waiting).text).toBe("text");
  for (const { body } of open) body.destroy();
});

test("a zstd window of over 16 MB is refused", async () => {
  const { site, task } = await setUp(() => "done");
  const statuses = [];
  for (const log of [24, 25]) {
    const frame = zstdCompressSync("text", { params: { [constants.ZSTD_c_contentSizeFlag]: 0 } });
    // The frame's window descriptor, which the encoder would shrink to fit the text.
    frame[5] = (log - 10) << 3;
    const reply = await task.http("POST", site.url, {
      address,
      headers: { "content-encoding": "zstd" },
      body: [frame],
    });
    statuses.push(reply.status);
  }
  expect(statuses).toEqual([200, 400]);
});
