import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "./errors.ts";

const FIRST_DELAY_MS = 50;
const LONGEST_DELAY_MS = 2_000;
/** Refusals that pass by themselves. A full disk, or a service that is not there, is told at once. */
const PASSING_REASONS = new Set(["BUS_UNAVAILABLE", "SHUTTING_DOWN", "NOT_YET_APPLIED", "RATE_LIMITED"]);

export interface RetryOptions {
  /** For how long calls may fail in a row. */
  retryForMs: number;
  onRetry?: ((error: ApiError) => void) | undefined;
  signal?: AbortSignal | undefined;
}

/** The pauses between the attempts of one call. */
export class Retries {
  readonly #options: RetryOptions;
  #failures = 0;
  #since = 0;

  constructor(options: RetryOptions) {
    this.#options = options;
  }

  /** Waits until the next attempt is due, or throws the error if there will be none. */
  async after(error: unknown): Promise<void> {
    const { retryForMs, onRetry, signal } = this.#options;
    if (this.#failures === 0) this.#since = performance.now();
    if (!isPassing(error) || performance.now() - this.#since >= retryForMs) throw error;
    if (this.#failures === 0) onRetry?.(error);
    const delay = Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** this.#failures++);
    await sleep(error.retryAfterMs + delay * (0.5 + Math.random() / 2), undefined, { signal }).catch(() =>
      signal?.throwIfAborted(),
    );
  }

  /** After progress, the next failure is a first one again. */
  reset(): void {
    this.#failures = 0;
  }
}

export function isPassing(error: unknown): error is ApiError {
  if (!(error instanceof ApiError)) return false;
  return error.reason ? PASSING_REASONS.has(error.reason) : error.code === "UNAVAILABLE";
}
