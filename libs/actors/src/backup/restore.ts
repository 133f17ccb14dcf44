import { CuebusError } from "@cuebus/system";
import type { Bus } from "../bus.ts";
import { MAIL } from "../nats/stream-rules.ts";
import { type Manifest, STREAM_NAMES, snapshotPath, verifyBackup } from "./manifest.ts";
import { requeue } from "./requeue.ts";
import { loadSnapshot } from "./snapshots.ts";

/** Puts a backup in the place of an empty store or, with `replace`, of any. No worker may be connected. */
export async function restore(bus: Bus, folder: string, { replace = false } = {}): Promise<Manifest> {
  const { connection, manager } = bus.link;
  const manifest = await verifyBackup(folder);
  const consumers = await Array.fromAsync(manager.consumers.list(MAIL));
  const served = consumers.filter((consumer) => consumer.num_waiting > 0).map(({ name }) => name);
  if (served.length > 0) {
    const text = `Stop every cuebus process before restoring. These roles are being served: ${served.join(", ")}.`;
    throw new CuebusError("conflict", "STORE_IN_USE", text);
  }
  const present = await Promise.all(STREAM_NAMES.map((stream) => manager.streams.info(stream)));
  if (!replace && present.some(({ state }) => state.messages > 0)) {
    const text = "The store holds data already. Restore into an empty one, or give --replace to discard that data.";
    throw new CuebusError("conflict", "STORE_NOT_EMPTY", text);
  }
  for (const stream of STREAM_NAMES) await manager.streams.delete(stream);
  for (const [index, stream] of STREAM_NAMES.entries()) {
    const { config, state } = manifest.streams[stream];
    // Where the copies lie is for the new servers to say, so a laptop's data can move to a cluster and back.
    const { num_replicas, placement } = present[index]?.config ?? {};
    await loadSnapshot(
      connection,
      { config: { ...config, num_replicas, placement }, state },
      snapshotPath(folder, stream),
    );
  }
  await requeue(bus, manifest.settledThrough);
  return manifest;
}
