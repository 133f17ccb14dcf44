// What a long task's journals added up to at some record, so that a replica with nothing cached need not read them all.
// They are caches: whatever is amiss with one, the journals are read instead.
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { inspect, promisify } from "node:util";
import { deserialize, serialize } from "node:v8";
import { zstdCompress, zstdDecompress } from "node:zlib";
import type { Bus, Table, TaskKey } from "@cuebus/actors";
import { z } from "zod";
import { taskOf } from "./keys.ts";
import { taskIndex } from "./task-index.ts";
import { emptyView, type TaskView } from "./view.ts";

/** A step writes about four. A task with fewer has no snapshot. */
export const LONG_TASK_RECORDS = 2_000;

/** Raise it when a value that is kept changes its form or its meaning. */
const FORMAT = 1;
/** Read now, since an upgrade may replace the file under a process that still runs the old code. */
const { version: VERSION } = JSON.parse(readFileSync(new URL("../../../package.json", import.meta.url), "utf8"));
const KINDS = ["view", "explanation", "artifacts"] as const;
type Kind = (typeof KINDS)[number];

const Stored = z.object({ writer: z.string(), sequence: z.int(), recordId: z.string(), value: z.string() });

export interface Snapshot<Value> {
  sequence: number;
  value: Value;
}

export const isLong = ({ records }: TaskView): boolean => records >= LONG_TASK_RECORDS;

/** By task id, and under the task's key. A row of any form can be replaced and deleted. */
export function snapshotTable(bus: Bus, key: TaskKey, kind: Kind): Table<unknown> {
  return bus.table(`${kind}-snapshots`, key.tenant, z.unknown(), { textOf: () => key });
}

/** It keeps nothing of a value that is too large for a row, or that holds an exact number. */
export async function saveSnapshot(bus: Bus, key: TaskKey, kind: Kind, snapshot: Snapshot<unknown>): Promise<void> {
  // A replica of 0.1.0 would delete the task, and leave this behind in the clear.
  if (!bus.isEncrypting) return;
  const { sequence } = snapshot;
  try {
    const value = (await promisify(zstdCompress)(serialize(snapshot.value))).toString("base64");
    const recordId = await idOfRecord(bus, key, sequence);
    if (!recordId || (await taskIndex(bus, key.tenant).get(key.task))?.deleted) return;
    await snapshotTable(bus, key, kind).update(key.task, () => ({ writer: thisWriter(), sequence, recordId, value }));
  } catch {
    // The next reader tries again.
  }
}

export async function loadSnapshot<Value>(bus: Bus, key: TaskKey, kind: Kind): Promise<Snapshot<Value> | undefined> {
  try {
    const stored = Stored.safeParse(await snapshotTable(bus, key, kind).get(key.task)).data;
    if (!stored || stored.writer !== thisWriter()) return undefined;
    // The journals of a backup can be older than its tables.
    if (stored.recordId !== (await idOfRecord(bus, key, stored.sequence))) return undefined;
    const value = deserialize(await promisify(zstdDecompress)(Buffer.from(stored.value, "base64")));
    return { sequence: stored.sequence, value };
  } catch {
    return undefined;
  }
}

export async function deleteSnapshots(bus: Bus, key: TaskKey): Promise<void> {
  await Promise.all(KINDS.map((kind) => snapshotTable(bus, key, kind).delete(key.task)));
}

/** Another version may fold the same records otherwise. */
function thisWriter(): string {
  return hash("sha256", inspect([VERSION, FORMAT, emptyView()], { depth: null }), "base64url");
}

async function idOfRecord(bus: Bus, key: TaskKey, sequence: number): Promise<string | undefined> {
  for await (const record of bus.journals.read(taskOf(key), sequence - 1, 0, 1)) {
    return record.sequence === sequence ? record.id : undefined;
  }
  return undefined;
}
