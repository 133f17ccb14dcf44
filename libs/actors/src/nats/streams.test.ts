// NATS as others run it: streams made by hand, and accounts with limits.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  createAccount,
  createOperator,
  createUser,
  encodeAccount,
  encodeOperator,
  encodeUser,
  fmtCreds,
} from "@nats-io/jwt";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { connectBus } from "../index.ts";
import { freePorts, natsProcess } from "../testing/cluster.ts";
import { fillStore, newTaskKey } from "../testing/index.ts";
import { persist } from "./persist.ts";
import { BLOBS, LOG, MAIL, STREAMS, TABLES } from "./stream-rules.ts";

const MIB = 1024 * 1024;
const CORE = { conn: -1, subs: -1, data: -1, payload: -1 };
const store = (bytes, more) => ({ streams: -1, consumer: -1, disk_storage: bytes, ...more });
const ACCOUNTS = {
  plain: store(-1),
  sized: store(40 * MIB, { max_bytes_required: true }),
  sizedWithoutLimit: store(-1, { max_bytes_required: true }),
  tiered: { tiered_limits: { R1: store(2 * MIB) } },
  otherTier: { tiered_limits: { R3: store(2 * MIB) } },
  smallPayload: { ...store(-1), payload: 256 * 1024 },
  twoStreams: store(-1, { streams: 2 }),
  noJetStream: {},
};
let folder;
let server;
let url;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "cuebus-accounts-"));
  const [operator, system] = [createOperator(), createAccount()];
  const signer = { signer: operator };
  const preload = [`${system.getPublicKey()}: "${await encodeAccount("system", system, {}, signer)}"`];
  for (const [name, limits] of Object.entries(ACCOUNTS)) {
    const [account, user] = [createAccount(), createUser()];
    const claims = await encodeAccount(name, account, { limits: { ...CORE, ...limits } }, signer);
    preload.push(`${account.getPublicKey()}: "${claims}"`);
    await writeFile(join(folder, `${name}.creds`), fmtCreds(await encodeUser(name, user, account), user));
  }
  const [port] = await freePorts(1);
  url = `nats://127.0.0.1:${port}`;
  const config = `
    listen: "127.0.0.1:${port}"
    jetstream {}
    operator: "${await encodeOperator("operator", operator)}"
    system_account: ${system.getPublicKey()}
    resolver: MEMORY
    resolver_preload { ${preload.join("\n")} }`;
  await writeFile(join(folder, "nats.conf"), config);
  server = natsProcess(join(folder, "nats.conf"), folder);
  await server.start();
});
afterAll(async () => {
  await server.stop();
  await rm(folder, { recursive: true });
});

async function connect(account, options) {
  const bus = await connectBus({ url, credentialsFile: join(folder, `${account}.creds`), ...options });
  onTestFinished(() => bus.close());
  return bus;
}

async function sizesOf({ link }) {
  const infos = await Array.fromAsync(link.manager.streams.list());
  return Object.fromEntries(infos.map(({ config }) => [config.name, config.max_bytes / MIB]));
}

test.each([
  [LOG, { discard: "old", max_bytes: MIB }, 'discard is "old", and must be "new"'],
  [LOG, { max_age: 3600e9 }, "max_age is 3600000000000, and must be off"],
  [LOG, { max_msgs_per_subject: 100 }, "max_msgs_per_subject is 100"],
  [LOG, { republish: undefined }, "republish is not set"],
  [LOG, { persist_mode: "async" }, 'persist_mode is "async"'],
  [BLOBS, { storage: "file", retention: "interest" }, 'retention is "interest"'],
  [BLOBS, { deny_purge: true }, "deny_purge is true"],
  [BLOBS, { max_msg_size: 1000 }, "max_msg_size is 1000"],
  [MAIL, { allow_msg_schedules: false }, "allow_msg_schedules is"],
  [TABLES, { max_msgs_per_subject: 5 }, "max_msgs_per_subject is 5, and must be 1"],
])("a hand-made %s with %j is refused", async (name, change, fault) => {
  const { streams } = (await connect("plain")).link.manager;
  await streams.delete(name);
  await streams.add({ ...STREAMS.find(({ config }) => config.name === name).config, ...change });
  const refusal = await connect("plain").catch((error) => error);
  await streams.delete(name);
  expect(refusal).toMatchObject({ reason: "STREAM_UNSAFE", message: expect.stringContaining(fault) });
});

test("a size that an operator gave a stream stays, and new work is refused before it is reached", async () => {
  const { streams } = (await connect("plain")).link.manager;
  await streams.update(BLOBS, { max_bytes: 2 * MIB });
  const bus = await connect("plain");
  expect((await fillStore(bus, newTaskKey())).reason).toBe("STORE_FULL");
  await expect(bus.ensureRoom()).rejects.toThrow(`The stream ${BLOBS} is nearly full`);
  await streams.delete(BLOBS);
});

test("an account that requires sizes gets streams that share its limit, and no letter is dropped", async () => {
  const bus = await connect("sized");
  expect(await sizesOf(bus)).toEqual({ [MAIL]: 2, [LOG]: 14, [BLOBS]: 20, [TABLES]: 4 });
  const address = { ...newTaskKey(), role: "unserved", actor: "a" };
  const sends = Array.from({ length: 30 }, (_, id) => bus.mail.send(address, { id: `${id}`, body: "x".repeat(1e5) }));
  const [taken, refused] = [[], []];
  for (const { reason } of await Promise.allSettled(sends)) (reason ? refused : taken).push(reason?.reason);
  expect(new Set(refused)).toEqual(new Set(["STORE_FULL"]));
  expect((await bus.mail.peek(address)).size).toBe(taken.length);
  await expect(bus.ensureRoom()).rejects.toThrow(`The stream ${MAIL} is nearly full`);
});

test("with no limit to share, the sizes come from the setting", async () => {
  await expect(connect("sizedWithoutLimit")).rejects.toThrow("Set CUEBUS_NATS_STORE_LIMIT_MB");
  expect(await sizesOf(await connect("sizedWithoutLimit", { storeLimitMb: 100 }))).toMatchObject({ [LOG]: 35 });
});

test("a tier's limit is found", async () => {
  const bus = await connect("tiered");
  expect((await fillStore(bus, newTaskKey())).reason).toBe("STORE_FULL");
  await expect(bus.ensureRoom()).rejects.toThrow("of 2 MiB are used");
});

test.each([
  ["otherTier", "BUS_REFUSED", "no tier R1, only R3"],
  ["smallPayload", "BUS_PAYLOAD_TOO_SMALL", "takes messages of 262144 bytes"],
  ["twoStreams", "BUS_REFUSED", "maximum number of streams"],
  ["noJetStream", "BUS_REFUSED", "not enabled for account"],
])("the account %s is refused at the start, for its own reason", async (account, reason, text) => {
  await expect(connect(account)).rejects.toMatchObject({ reason, message: expect.stringContaining(text) });
});

test("only what may pass is tried again", async () => {
  const { connection, manager } = (await connect("plain")).link;
  const outcomeOf = async (fail) => {
    let tries = 0;
    const outcome = await persist(connection, async () => (tries++ < 2 ? fail() : "done")).catch((error) => error);
    return [tries, outcome.reason ?? outcome.name ?? outcome];
  };
  expect(await outcomeOf(() => connection.request("nobody.listens"))).toEqual([3, "done"]);
  expect(await outcomeOf(() => undefined.field)).toEqual([1, "TypeError"]);
  expect(await outcomeOf(() => manager.streams.add({ name: "BAD", max_age: -5 }))).toEqual([1, "BUS_REFUSED"]);
  expect(await outcomeOf(() => connection.publish("large", Buffer.alloc(2 * MIB)))).toEqual([1, "BUS_REFUSED"]);
});
