import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { connectBus, startEmbeddedNats, startWorker } from "../index.ts";
import { fillStore, NATS_SERVER, newTaskKey, testLog } from "../testing/index.ts";
import { tally, wordsOf } from "../testing/tally.ts";

async function newFolder(onTestFinished) {
  const folder = await mkdtemp(join(tmpdir(), "cuebus-room-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

test.concurrent("at the store's limit new work is refused, and a run keeps its result until there is room", async ({
  onTestFinished,
}) => {
  const folder = await newFolder(onTestFinished);
  const server = await startEmbeddedNats({ folder, program: NATS_SERVER, log: testLog, storeLimitMb: 4 });
  const bus = await connectBus({ url: server.url, storeLimitMb: 4 });
  const [address, ballast] = [{ ...newTaskKey(), role: "tally", actor: "a" }, newTaskKey()];
  const word = randomBytes(1_000).toString("hex");
  const full = Promise.withResolvers();
  let runs = 0;
  const beforeCommit = () => runs++ === 0 && fillStore(bus, ballast).then(full.resolve);
  const worker = await startWorker(bus, tally("tally", { beforeCommit }), { log: testLog });
  onTestFinished(() => worker.stop().then(() => bus.close().then(server.stop)));
  await bus.ensureRoom();
  await bus.mail.send(address, { id: "1", body: { word, forward: ["b"] } });

  expect(await full.promise).toMatchObject({ reason: "STORE_FULL", message: /^The store is full/ });
  await expect.poll(() => bus.ensureRoom().catch((error) => error.message)).toMatch(/nearly full: \d of 4 MiB/);
  expect(await wordsOf(bus, address)).toEqual([]);
  await bus.threads.purge(ballast);
  await expect.poll(() => wordsOf(bus, { ...address, actor: "b" })).toEqual([word]);
  expect([runs, await wordsOf(bus, address)]).toEqual([2, [word]]);
  await expect.poll(() => bus.ensureRoom().then(() => "room")).toBe("room");
});

test.concurrent("a disk that really fills up refuses new work, damages nothing, and recovers by itself", async ({
  onTestFinished,
}) => {
  const disk = await newFolder(onTestFinished);
  const mounts = ["--die-with-parent", "--dev-bind", "/", "/", "--size", String(32 << 20), "--tmpfs", disk];
  const script = join(import.meta.dirname, "../testing/fill-disk.ts");
  const bwrap = process.env.CUEBUS_BWRAP ?? "bwrap";
  const { stdout } = await promisify(execFile)(bwrap, [...mounts, process.execPath, script, disk], { timeout: 80_000 });
  expect(JSON.parse(stdout)).toEqual({
    refusal: expect.stringMatching(/^The disk that holds the store is nearly full: 0 MiB are free/),
    whileFull: ["before"],
    isWhole: true,
    runs: 3,
  });
});
