import type { ModelError } from "./model-error.ts";

export type NextAttempt = { action: "retry"; delayMs: number } | { action: "pause" } | { action: "fail" };

export interface AttemptHistory {
  /** Failures in a row, this one included. */
  failures: number;
  /** Until a task has had a reply, a failure is more likely a wrong setting than bad luck. */
  hasEverReplied: boolean;
  /** Of those failures, the replies that the server could not read. By default all. */
  slips?: number;
  /** From 0 up to 1, as `Math.random()` gives. */
  random: number;
}

const FIRST_DELAY_MS = 200;
const LONGEST_DELAY_MS = 60_000;
const LONGEST_RETRY_AFTER_MS = 24 * 3_600_000;
/** What a task that has never had a reply puts up with: 1.4 s and 51 s of back-off in all, and a Retry-After of about two minutes. */
const FIRST_CONNECTION_ATTEMPTS = 4;
const FIRST_OUTAGE_ATTEMPTS = 9;
const FIRST_OUTAGE_WAIT_MS = 150_000;
const TOO_LARGE_ATTEMPTS = 3;
const MALFORMED_ATTEMPTS = 5;

/** What to do after a failure with no mend. An overflow is the caller's to reduce, so it is never retried as it stands. */
export function nextAttempt(
  error: Pick<ModelError, "kind" | "retryAfterMs" | "timedOut">,
  { failures, hasEverReplied, slips = failures, random }: AttemptHistory,
): NextAttempt {
  const retry = { action: "retry", delayMs: delayOf(failures, error.retryAfterMs ?? 0, random) } as const;
  const fail = { action: "fail" } as const;
  // Work that has been done is kept for a person, who may be able to put the cause right.
  const stop = hasEverReplied ? ({ action: "pause" } as const) : fail;
  switch (error.kind) {
    case "rate_limit":
      return retry;
    case "outage":
      return hasEverReplied || (failures < FIRST_OUTAGE_ATTEMPTS && retry.delayMs <= FIRST_OUTAGE_WAIT_MS)
        ? retry
        : fail;
    case "unreachable":
      return hasEverReplied || (failures < FIRST_CONNECTION_ATTEMPTS && !error.timedOut) ? retry : fail;
    case "auth":
    case "rejected":
      return stop;
    case "quota":
      return { action: "pause" };
    case "malformed_reply":
      return slips < MALFORMED_ATTEMPTS ? retry : stop;
    case "reply_too_large":
      return failures < TOO_LARGE_ATTEMPTS ? retry : fail;
    case "overflow":
    case "out_of_time":
      return fail;
  }
}

function delayOf(failures: number, retryAfterMs: number, random: number): number {
  const backOff = Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), LONGEST_DELAY_MS) * (0.5 + random / 2);
  // Tasks that were told the same time must not all come back at once, and none may come early.
  const asked = Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS) + Math.min(retryAfterMs / 5, 5_000) * random;
  return Math.ceil(Math.max(backOff, asked));
}
