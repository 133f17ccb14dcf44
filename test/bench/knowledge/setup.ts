import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { KnowledgeOptions } from "@cuebus/knowledge-service";
import { startTestPostgres } from "@cuebus/knowledge-service/testing";

export const INDEXES = ["embedded", "postgres"] as const;

export interface Running {
  /** The most that the replica's process has held so far. */
  peakMegabytes(): Promise<number>;
  /** A new replica, on the same index. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

/** The knowledge service with an index of one kind, stored in `folder`. PostgreSQL has its default settings. */
export async function startWithIndex(
  url: string,
  index: string,
  folder: string,
  given: KnowledgeOptions["settings"],
): Promise<Running> {
  const postgres = index === "postgres" ? await startTestPostgres([], folder) : undefined;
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
    async peakMegabytes() {
      replica.send("memory");
      return Math.round((await once(replica, "message"))[0] / 1_024);
    },
    restart: () => end().then(start),
    async stop() {
      await end();
      await postgres?.stop();
    },
  };
}
