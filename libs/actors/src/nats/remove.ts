import { JetStreamApiError } from "@nats-io/jetstream";
import { labelOf } from "../encryption/cipher.ts";
import { persist } from "./persist.ts";
import { LATEST, readStream, type StoredMessage } from "./read.ts";
import type { Wire } from "./wire.ts";

/** Removes a message, and overwrites its bytes in the store. The server rewrites the whole block, of up to 8 MB. */
export async function overwrite({ connection, manager }: Wire, stream: string, seq: number): Promise<void> {
  await persist(connection, () =>
    manager.streams.deleteMessage(stream, seq, true).catch(async (error) => {
      // Each kind of server has its own words for a message that is gone already.
      if (!(error instanceof JetStreamApiError) || (await manager.streams.getMessage(stream, { seq }))) throw error;
    }),
  );
}

/** Of a row that is stored in the clear because it holds nobody's words. */
export const NO_TEXT_HEADER = "Cuebus-No-Text";

/** It was stored by 0.1.0, or beside it. */
export function mayShowText({ data, headers }: Pick<StoredMessage, "data" | "headers">): boolean {
  return !labelOf(data) && !headers?.get(NO_TEXT_HEADER);
}

/** Removes what matches a filter. What is encrypted stays in the files, and is as unreadable as its key is gone. */
export async function shred(wire: Wire, stream: string, filter: string): Promise<void> {
  for await (const message of readStream(wire, stream, filter, 0, LATEST)) {
    if (mayShowText(message)) await overwrite(wire, stream, message.sequence);
  }
  await purge(wire, stream, filter);
}

/** For what is known to be encrypted, which need not be read. */
export async function purge({ connection, manager }: Wire, stream: string, filter: string): Promise<void> {
  await persist(connection, () => manager.streams.purge(stream, { filter }));
}
