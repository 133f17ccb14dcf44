import { setTimeout as sleep } from "node:timers/promises";
import { CuebusError, messageOf } from "@cuebus/system";
import { JetStreamApiCodes, JetStreamApiError } from "@nats-io/jetstream";
import type { NatsConnection } from "@nats-io/transport-node";
import { ZodError } from "zod";

/** Long enough for a broker's restart or a leader's election. */
const PATIENCE_MS = 30_000;

export const REQUEST_TIMEOUT_MS = 5_000;

/** The server's limit, an account's, a stream's, and the disk itself. The last two share their code with other faults. */
const NO_ROOM = /insufficient (storage )?resources|resource limits exceeded|maximum bytes exceeded|no space left/i;

/** Repeats an idempotent request for as long as a healthy cluster may need to recover. */
export async function persist<T>(connection: NatsConnection, attempt: (failures: number) => Promise<T>): Promise<T> {
  let firstFailure: number | undefined;
  for (let failures = 0; ; failures++) {
    try {
      return await attempt(failures);
    } catch (cause) {
      if (cause instanceof CuebusError || cause instanceof ZodError) throw cause;
      if (cause instanceof JetStreamApiError && NO_ROOM.test(cause.message)) {
        const text = `The store is full (${cause.message}). Delete tasks, or give it more space.`;
        throw new CuebusError("unavailable", "STORE_FULL", text, { cause });
      }
      firstFailure ??= Date.now();
      if (connection.isClosed() || Date.now() - firstFailure > PATIENCE_MS) {
        throw new CuebusError("unavailable", "BUS_UNAVAILABLE", `NATS failed: ${messageOf(cause)}`, { cause });
      }
      if (failures > 0) await sleep(Math.random() * Math.min(200, 2 ** failures));
    }
  }
}

/** The subject has moved on since the sequence that the append expected. */
export function isConflict(error: unknown): boolean {
  return error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamWrongLastSequence;
}

export function isStoreFull(error: unknown): boolean {
  return error instanceof CuebusError && error.reason === "STORE_FULL";
}
