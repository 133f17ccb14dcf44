// New work is refused a little before the store is full, so that what is running can finish.
import { statfs } from "node:fs/promises";
import { CuebusError } from "@cuebus/system";
import type { StreamInfo } from "@nats-io/jetstream";
import { LRUCache } from "lru-cache";
import { allowanceOf } from "./account.ts";
import type { Link } from "./link.ts";
import { persist } from "./persist.ts";
import { MAIL } from "./stream-rules.ts";
import type { Streams } from "./streams.ts";

const MIB = 1024 * 1024;
const RESERVE_SHARE = 0.1;
/** A tenth of a large disk would be far more than running tasks need. */
const MAX_DISK_RESERVE = 512 * MIB;
const LOOK_EVERY_MS = 1_000;
/** Full, the mail stream would drop its oldest letters. The rest is a margin for what others send between two looks. */
const MAIL_SHARE = { newWork: 0.25, letters: 0.5 };

export interface RoomOptions {
  /** What the servers may store of one copy of the data. They do not tell their clients. */
  storeLimitMb?: number | undefined;
  /** Where the server stores its data, if that is on this machine. */
  storeFolder?: string | undefined;
}

export class Room {
  readonly #shortage: LRUCache<"now", { text: string | undefined }>;
  readonly #link: Link;
  readonly #streams: Streams;

  constructor(link: Link, streams: Streams, options: RoomOptions) {
    this.#link = link;
    this.#streams = streams;
    const fetchMethod = async (): Promise<{ text: string | undefined }> => ({
      text: (await diskShortage(options)) ?? (await storeShortage(link, streams, options)),
    });
    this.#shortage = new LRUCache({ max: 1, ttl: LOOK_EVERY_MS, fetchMethod });
  }

  async ensure(): Promise<void> {
    const { text } = await this.#shortage.forceFetch("now");
    if (text === undefined) return;
    const advice = "No new work is taken until tasks are deleted or the store is given more space.";
    throw new CuebusError("unavailable", "STORE_FULL", `${text} ${advice}`);
  }

  async ensureForLetter(bytes: number): Promise<void> {
    if (!this.#streams.isMailLimited) return;
    const infos = await persist(this.#link.connection, () => this.#streams.look());
    const mail = infos.find(({ config }) => config.name === MAIL);
    if (!mail || mail.config.max_bytes <= 0) return;
    if (mail.state.bytes + bytes > MAIL_SHARE.letters * mail.config.max_bytes) {
      throw new CuebusError("unavailable", "STORE_FULL", `The stream ${MAIL} is too full. Raise its max_bytes.`);
    }
    // It counts until the next look.
    mail.state.bytes += bytes;
  }
}

async function diskShortage({ storeFolder }: RoomOptions): Promise<string | undefined> {
  if (storeFolder === undefined) return undefined;
  const { bavail, blocks, bsize } = await statfs(storeFolder);
  if (bavail * bsize >= Math.min(MAX_DISK_RESERVE, RESERVE_SHARE * blocks * bsize)) return undefined;
  return `The disk that holds the store is nearly full: ${Math.floor((bavail * bsize) / MIB)} MiB are free.`;
}

async function storeShortage(link: Link, streams: Streams, options: RoomOptions): Promise<string | undefined> {
  const [account, infos] = await persist(link.connection, () =>
    Promise.all([link.manager.getAccountInfo(), streams.look({ forceRefresh: true })]),
  );
  const stored = infos.reduce((sum, { state }) => sum + state.bytes, 0);
  const spaces: Space[] = [
    { name: "The store", used: stored, limit: (options.storeLimitMb ?? 0) * MIB },
    { name: "The store", ...allowanceOf(account, infos[0]?.config.num_replicas ?? 1) },
    ...infos.map(spaceOf),
  ];
  const full = spaces.find(({ used, limit, share = 1 - RESERVE_SHARE }) => limit > 0 && used >= share * limit);
  if (!full) return undefined;
  return `${full.name} is nearly full: ${Math.floor(full.used / MIB)} of ${Math.floor(full.limit / MIB)} MiB are used.`;
}

interface Space {
  name: string;
  used: number;
  limit: number;
  /** Of the limit, from which new work is refused. */
  share?: number | undefined;
}

function spaceOf({ config, state }: StreamInfo): Space {
  const share = config.name === MAIL ? MAIL_SHARE.newWork : undefined;
  return { name: `The stream ${config.name}`, used: state.bytes, limit: config.max_bytes, share };
}
