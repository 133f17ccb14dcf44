// A restored stream is not the one that a running process knew, and is the one that a later process knows.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { backUp, restore } from "../backup/index.ts";
import { connectBus } from "../index.ts";
import { startTestCluster } from "../testing/cluster.ts";
import { startTestNats } from "../testing/index.ts";
import { persist } from "./persist.ts";
import { LOG } from "./stream-rules.ts";

async function setUp(servers) {
  const folder = await mkdtemp(join(tmpdir(), "cuebus-replaced-"));
  const bus = await connectBus({ url: servers.url });
  onTestFinished(async () => {
    await bus.close();
    await servers.stop();
    await rm(folder, { recursive: true });
  });
  await backUp(bus, folder);
  const look = () => persist(bus.link.connection, () => bus.streams.look({ forceRefresh: true }));
  async function restoreElsewhere() {
    const other = await connectBus({ url: servers.url });
    await restore(other, folder, { finish: async () => {} }).finally(() => other.close());
  }
  return { bus, look, restoreElsewhere };
}

test("after a restore, a new leader's stream is not taken for a new stream", async () => {
  const { bus, look, restoreElsewhere } = await setUp(await startTestCluster());
  await restoreElsewhere();
  const leader = async () => (await look()).find(({ config }) => config.name === LOG).cluster.leader;
  const first = await leader();
  while ([first, undefined].includes(await leader())) {
    await bus.link.connection.request(`$JS.API.STREAM.LEADER.STEPDOWN.${LOG}`).catch(() => {});
    await sleep(250);
  }
  expect(await bus.trouble()).toBeUndefined();
});

test("a process that has seen a stream go does not go on with the restored one", async () => {
  const { bus, look, restoreElsewhere } = await setUp(await startTestNats());
  await look();
  await bus.link.manager.streams.delete(LOG);
  await expect(look()).rejects.toMatchObject({ reason: "STREAM_MISSING" });
  await restoreElsewhere();
  await expect(look()).rejects.toMatchObject({ reason: "STREAM_REPLACED" });
  expect((await bus.streams.replaced).reason).toBe("STREAM_REPLACED");
});
