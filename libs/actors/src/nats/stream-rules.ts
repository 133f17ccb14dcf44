// The four streams, and what must hold of each however an operator has made or tuned it. No I/O.
import { isDeepStrictEqual } from "node:util";
import { DiscardPolicy, RetentionPolicy, StorageType, type StreamConfig } from "@nats-io/jetstream";

export const MAIL = "CUEBUS_MAIL";
export const LOG = "CUEBUS_LOG";
export const BLOBS = "CUEBUS_BLOBS";
export const TABLES = "CUEBUS_TABLES";

/** A row of 900 KiB and its headers. The server's default is 1 MiB. */
export const MIN_MESSAGE_BYTES = 1_000_000;

const COMMON = {
  storage: StorageType.File,
  retention: RetentionPolicy.Limits,
  discard: DiscardPolicy.New,
  allow_direct: true,
} as const;

export interface StreamRule {
  config: Partial<StreamConfig> & { name: string };
  /** Of the store, where an account demands a size for each stream. */
  share: number;
}

export const STREAMS: StreamRule[] = [
  {
    share: 0.05,
    config: {
      ...COMMON,
      name: MAIL,
      subjects: ["cuebus.mail.>", "cuebus.timer.>"],
      retention: RetentionPolicy.Workqueue,
      // Schedules rule out discarding new messages, so where it has a size, senders keep it from filling up.
      discard: DiscardPolicy.Old,
      allow_msg_schedules: true,
    },
  },
  {
    share: 0.35,
    config: {
      ...COMMON,
      name: LOG,
      subjects: ["cuebus.log.>"],
      republish: { src: "cuebus.log.>", dest: "cuebus.live.>", headers_only: true },
    },
  },
  { share: 0.5, config: { ...COMMON, name: BLOBS, subjects: ["cuebus.blob.>"] } },
  {
    share: 0.1,
    config: {
      ...COMMON,
      name: TABLES,
      subjects: ["cuebus.table.>"],
      max_msgs_per_subject: 1,
      republish: { src: "cuebus.table.>", dest: "cuebus.changed.>", headers_only: true },
    },
  },
];

/** Each drops data, refuses it, or keeps what a person has deleted. */
const MUST_BE_OFF = [
  "max_age",
  "max_msgs",
  "max_msgs_per_subject",
  "discard_new_per_subject",
  "no_ack",
  "sealed",
  "deny_delete",
  "deny_purge",
  "subject_transform",
  "mirror",
  "sources",
] as const;

const isOff = (value: unknown): boolean => !value || value === -1;

/** What is wrong with a stream's settings, by the server's names for them. */
export function faultsOf(found: StreamConfig, { config: needed }: StreamRule): string[] {
  const actual: Record<string, unknown> = { ...found, subjects: found.subjects?.toSorted() };
  const fault = (name: string, must: string): string =>
    `${name} is ${JSON.stringify(actual[name]) ?? "not set"}, and ${must}`;
  const differing = Object.entries(needed).filter(([name, value]) => !isDeepStrictEqual(actual[name], value));
  const faults = [
    ...differing.map(([name, value]) => fault(name, `must be ${JSON.stringify(value)}`)),
    ...MUST_BE_OFF.filter((name) => !(name in needed || isOff(actual[name]))).map((name) => fault(name, "must be off")),
  ];
  if (found.persist_mode === "async") faults.push(fault("persist_mode", 'must be "default"'));
  if (!isOff(found.max_msg_size) && found.max_msg_size < MIN_MESSAGE_BYTES) {
    faults.push(fault("max_msg_size", `must be at least ${MIN_MESSAGE_BYTES}`));
  }
  return faults;
}
