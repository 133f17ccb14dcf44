// Run with a small file system of its own: fills it under a working actor, makes room again, and reports what it saw.
import { randomBytes } from "node:crypto";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connectBus, startEmbeddedNats, startWorker } from "../index.ts";
import { NATS_SERVER, newTaskKey, testLog } from "./index.ts";
import { tally, wordsOf } from "./tally.ts";

const [disk] = process.argv.slice(2);
const [folder, ballast] = [join(disk, "nats"), join(disk, "ballast")];
const [hit, filled] = [Promise.withResolvers(), Promise.withResolvers()];
const log = { debug() {}, error: (_fields, line) => /no space left/.test(line) && hit.resolve() };
const server = await startEmbeddedNats({ folder, program: NATS_SERVER, log });
const bus = await connectBus({ url: server.url, storeFolder: folder });
const address = { ...newTaskKey(), role: "tally", actor: "a" };
const words = ["before", randomBytes(20_000).toString("hex"), "after"];
let runs = 0;

async function fillDisk(_actor, { id }) {
  runs++;
  if (id !== "1") return;
  await writeFile(ballast, Buffer.alloc(64 << 20)).catch(() => {});
  filled.resolve();
}

const worker = await startWorker(bus, tally("tally", { beforeCommit: fillDisk }), { log: testLog });
const say = (n) => bus.mail.send(address, { id: String(n), body: { word: words[n] } });
await say(0);
await say(1);
await Promise.all([filled.promise, hit.promise]);
const refusal = await bus.ensureRoom().catch((error) => error.message);
const whileFull = await wordsOf(bus, address);
await rm(ballast);
while ((await wordsOf(bus, address)).length < 2) await sleep(50);
await say(2);
while ((await wordsOf(bus, address)).length < 3) await sleep(50);
const isWhole = String(await wordsOf(bus, address)) === String(words);
console.log(JSON.stringify({ refusal, whileFull, isWhole, runs }));
await worker.stop();
await bus.close();
await server.stop();
