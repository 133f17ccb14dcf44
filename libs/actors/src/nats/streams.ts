import {
  DiscardPolicy,
  type JetStreamClient,
  type JetStreamManager,
  RetentionPolicy,
  StorageType,
  type StreamConfig,
} from "@nats-io/jetstream";
import type { NatsConnection } from "@nats-io/transport-node";
import { persist } from "./persist.ts";

export const MAIL = "CUEBUS_MAIL";
export const LOG = "CUEBUS_LOG";
export const BLOBS = "CUEBUS_BLOBS";
export const TABLES = "CUEBUS_TABLES";

/** One connection, in the three forms that the client library gives it. */
export interface Link {
  connection: NatsConnection;
  jetstream: JetStreamClient;
  manager: JetStreamManager;
}

const STREAMS: (Partial<StreamConfig> & { name: string })[] = [
  {
    name: MAIL,
    subjects: ["cuebus.mail.>", "cuebus.timer.>"],
    retention: RetentionPolicy.Workqueue,
    // Schedules rule out discarding new messages; with no limits set, nothing is discarded anyway.
    discard: DiscardPolicy.Old,
    allow_msg_schedules: true,
  },
  {
    name: LOG,
    subjects: ["cuebus.log.>"],
    republish: { src: "cuebus.log.>", dest: "cuebus.live.>", headers_only: true },
  },
  { name: BLOBS, subjects: ["cuebus.blob.>"] },
  {
    name: TABLES,
    subjects: ["cuebus.table.>"],
    max_msgs_per_subject: 1,
    republish: { src: "cuebus.table.>", dest: "cuebus.changed.>", headers_only: true },
  },
];

/** Makes the streams that are missing. One that exists keeps what its operator has tuned, unless `replicas` is given. */
export async function ensureStreams({ connection, manager }: Link, replicas: number | undefined): Promise<void> {
  const common = {
    storage: StorageType.File,
    discard: DiscardPolicy.New,
    allow_direct: true,
    num_replicas: replicas ?? (connection.info?.cluster ? 3 : 1),
  };
  await persist(connection, async () => {
    const existing = await Array.fromAsync(manager.streams.list());
    const ensure = async (config: (typeof STREAMS)[number]): Promise<void> => {
      const found = existing.find((stream) => stream.config.name === config.name)?.config;
      if (!found) await manager.streams.add({ ...common, ...config });
      else if (replicas && found.num_replicas !== replicas) {
        await manager.streams.update(config.name, { num_replicas: replicas });
      }
    };
    await Promise.all(STREAMS.map(ensure));
  });
}
