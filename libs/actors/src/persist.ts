import { setTimeout as sleep } from "node:timers/promises";
import { CuebusError, messageOf } from "@cuebus/system";
import { JetStreamApiCodes, JetStreamApiError } from "@nats-io/jetstream";
import type { NatsConnection } from "@nats-io/transport-node";

/** Long enough for a broker's restart or a leader's election. */
const PATIENCE_MS = 30_000;

export const REQUEST_TIMEOUT_MS = 5_000;

/** Repeats an idempotent request for as long as a healthy cluster may need to recover. */
export async function persist<T>(connection: NatsConnection, attempt: (failures: number) => Promise<T>): Promise<T> {
  let firstFailure: number | undefined;
  for (let failures = 0; ; failures++) {
    try {
      return await attempt(failures);
    } catch (cause) {
      if (cause instanceof CuebusError) throw cause;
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
