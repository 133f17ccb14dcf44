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
  { name: TABLES, subjects: ["cuebus.table.>"], max_msgs_per_subject: 1 },
];

/** Makes the streams that are missing. One that exists keeps whatever its operator has tuned. */
export async function ensureStreams({ connection, manager }: Link, replicas: number): Promise<void> {
  await persist(connection, async () => {
    const existing = await Array.fromAsync(manager.streams.names());
    const common = {
      storage: StorageType.File,
      discard: DiscardPolicy.New,
      allow_direct: true,
      num_replicas: replicas,
    };
    const missing = STREAMS.filter(({ name }) => !existing.includes(name));
    await Promise.all(missing.map((config) => manager.streams.add({ ...common, ...config })));
  });
}
