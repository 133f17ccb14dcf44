import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { KnowledgeOptions } from "@cuebus/knowledge-service";
import { startTestPostgres } from "@cuebus/knowledge-service/testing";

export const INDEXES = ["embedded", "postgres"] as const;

export interface Running {
  /** Where the index is stored. */
  folder: string;
  /** The most that the replica's process has held so far. */
  peakMegabytes(): Promise<number>;
  /** A new replica, on the same index. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

/** The knowledge service with an empty index of one kind. PostgreSQL has its default settings. */
export async function startWithIndex(
  url: string,
  index: string,
  given: KnowledgeOptions["settings"],
): Promise<Running> {
  const folder = await mkdtemp(join(tmpdir(), "cuebus-bench-"));
  const postgres = index === "postgres" ? await startTestPostgres([]) : undefined;
  const options = JSON.stringify({ url, folder, settings: { ...given, postgresUrl: postgres?.url } });
  let replica: ChildProcess;
  async function start(): Promise<void> {
    replica = fork(join(import.meta.dirname, "replica.ts"), [options]);
    await once(replica, "message");
  }
  async function end(): Promise<void> {
    replica.disconnect();
    await once(replica, "exit");
  }
  await start();
  return {
    folder: postgres ? join(postgres.folder, "base") : folder,
    async peakMegabytes() {
      replica.send("memory");
      return Math.round((await once(replica, "message"))[0] / 1_024);
    },
    restart: () => end().then(start),
    async stop() {
      await end();
      await Promise.all([postgres?.stop(), rm(folder, { recursive: true })]);
    },
  };
}
