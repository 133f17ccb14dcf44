// New work is refused a little before the store is full, so that what is running can finish.
import { statfs } from "node:fs/promises";
import { CuebusError } from "@cuebus/system";
import { LRUCache } from "lru-cache";
import { persist } from "./persist.ts";
import type { Link } from "./streams.ts";

const MIB = 1024 * 1024;
const RESERVE_SHARE = 0.1;
/** A tenth of a large disk would be far more than running tasks need. */
const MAX_DISK_RESERVE = 512 * MIB;
const LOOK_EVERY_MS = 1_000;

export interface RoomOptions {
  /** What the servers may store of one copy of the data. They do not tell their clients. */
  storeLimitMb?: number | undefined;
  /** Where the server stores its data, if that is on this machine. */
  storeFolder?: string | undefined;
}

export class Room {
  readonly #shortage: LRUCache<"now", { text: string | undefined }>;

  constructor(link: Link, options: RoomOptions) {
    const fetchMethod = async (): Promise<{ text: string | undefined }> => ({
      text: (await diskShortage(options)) ?? (await storeShortage(link, options)),
    });
    this.#shortage = new LRUCache({ max: 1, ttl: LOOK_EVERY_MS, fetchMethod });
  }

  async ensure(): Promise<void> {
    const { text } = await this.#shortage.forceFetch("now");
    if (text === undefined) return;
    const advice = "No new work is taken until tasks are deleted or the store is given more space.";
    throw new CuebusError("unavailable", "STORE_FULL", `${text} ${advice}`);
  }
}

async function diskShortage({ storeFolder }: RoomOptions): Promise<string | undefined> {
  if (storeFolder === undefined) return undefined;
  const { bavail, blocks, bsize } = await statfs(storeFolder);
  if (bavail * bsize >= Math.min(MAX_DISK_RESERVE, RESERVE_SHARE * blocks * bsize)) return undefined;
  return `The disk that holds the store is nearly full: ${Math.floor((bavail * bsize) / MIB)} MiB are free.`;
}

async function storeShortage(link: Link, { storeLimitMb }: RoomOptions): Promise<string | undefined> {
  const { connection, manager } = link;
  const { used, limit } = await persist(connection, async () => {
    if (storeLimitMb === undefined) {
      const { storage, limits } = await manager.getAccountInfo();
      return { used: storage, limit: limits.max_storage };
    }
    const streams = await Array.fromAsync(manager.streams.list("cuebus.>"));
    return { used: streams.reduce((sum, { state }) => sum + state.bytes, 0), limit: storeLimitMb * MIB };
  });
  if (limit <= 0 || used < (1 - RESERVE_SHARE) * limit) return undefined;
  return `The store is nearly full: ${Math.floor(used / MIB)} of ${Math.floor(limit / MIB)} MiB are used.`;
}
