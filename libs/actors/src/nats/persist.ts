import { setTimeout as sleep } from "node:timers/promises";
import { CuebusError, messageOf } from "@cuebus/system";
import { JetStreamApiCodes, JetStreamApiError, JetStreamError } from "@nats-io/jetstream";
import { errors, type NatsConnection } from "@nats-io/transport-node";

/** Long enough for a broker's restart or a leader's election. */
export const PATIENCE_MS = 30_000;

export const REQUEST_TIMEOUT_MS = 5_000;

/** The server's limit, an account's, a stream's, and the disk itself. The last two share their code with other faults. */
const NO_ROOM = /insufficient (storage )?resources|resource limits exceeded|maximum bytes exceeded|no space left/i;

/** Where the status misleads. The codes are those of nats-server's errors.json. */
const MAY_PASS_BY_CODE: Record<number, boolean> = {
  10005: true, // No suitable peers: a cluster is forming.
  10043: true, // The message to delete has been replaced.
  10058: true, // Another process has just made the stream.
  10071: true, // A compare-and-set lost.
  10148: true, // Another process has just made the consumer.
  10164: true, // Likewise, on a cluster.
  10226: true, // Another process is changing the stream.
  10052: false, // The stream's configuration is invalid.
  10074: false, // A single server cannot keep copies.
};

/**
 * Repeats an idempotent request for as long as a healthy cluster may need to recover. What NATS refuses for good is
 * BUS_REFUSED at once, and an error that is not from NATS passes through.
 */
export async function persist<T>(connection: NatsConnection, attempt: (failures: number) => Promise<T>): Promise<T> {
  let firstFailure: number | undefined;
  for (let failures = 0; ; failures++) {
    try {
      return await attempt(failures);
    } catch (cause) {
      if (isNoRoom(cause)) {
        const text = `The store is full (${messageOf(cause)}). Delete tasks, or give it more space.`;
        throw new CuebusError("unavailable", "STORE_FULL", text, { cause });
      }
      const verdict = verdictOn(cause);
      if (verdict === "not from NATS") throw cause;
      if (verdict === "refused") {
        throw new CuebusError("misconfigured", "BUS_REFUSED", `NATS refused: ${messageOf(cause)}`, { cause });
      }
      firstFailure ??= Date.now();
      if (connection.isClosed() || Date.now() - firstFailure > PATIENCE_MS) {
        throw new CuebusError("unavailable", "BUS_UNAVAILABLE", `NATS failed: ${messageOf(cause)}`, { cause });
      }
      if (failures > 0) await sleep(Math.random() * Math.min(200, 2 ** failures));
    }
  }
}

function verdictOn(error: unknown): "may pass" | "refused" | "not from NATS" {
  if (!(error instanceof Error)) return "not from NATS";
  if (error instanceof JetStreamApiError) {
    const { code, status } = error;
    return (MAY_PASS_BY_CODE[code] ?? (status >= 500 || status === 409 || status === 429)) ? "may pass" : "refused";
  }
  const isForbidden = [error, error.cause].some((one) => one instanceof errors.PermissionViolationError);
  if (isForbidden || error instanceof errors.InvalidArgumentError) return "refused";
  // The client also gives this name to a request that nobody listened to, as during an election.
  if (error.name === "JetStreamNotEnabled") return error.cause instanceof JetStreamApiError ? "refused" : "may pass";
  return [JetStreamError, ...Object.values(errors)].some((kind) => error instanceof kind)
    ? "may pass"
    : "not from NATS";
}

/** The subject has moved on since the sequence that the append expected. */
export function isConflict(error: unknown): boolean {
  return error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamWrongLastSequence;
}

export function isNoRoom(error: unknown): boolean {
  return error instanceof JetStreamApiError && NO_ROOM.test(error.message);
}

export function isStoreFull(error: unknown): boolean {
  return error instanceof CuebusError && error.reason === "STORE_FULL";
}
