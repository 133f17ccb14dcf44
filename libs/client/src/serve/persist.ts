import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "../errors.ts";

const RETRY_MS = 250;
const PASSING = new Set(["UNAVAILABLE", "DEADLINE_EXCEEDED", "INTERNAL", "UNKNOWN"]);

/** Tries until the gateway answers, however long it is away. */
export async function persist<Response>(
  signal: AbortSignal,
  call: (signal: AbortSignal) => Promise<Response>,
  timeoutMs?: number,
  givesUp = (): boolean => false,
): Promise<Response> {
  for (;;) {
    signal.throwIfAborted();
    const attempt = new AbortController();
    const abort = (): void => attempt.abort();
    const timer = timeoutMs === undefined ? undefined : setTimeout(abort, timeoutMs);
    signal.addEventListener("abort", abort);
    try {
      return await call(attempt.signal);
    } catch (error) {
      const isPassing = attempt.signal.aborted || (error instanceof ApiError && PASSING.has(error.code));
      if (!isPassing || givesUp()) throw error;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }
    await sleep(RETRY_MS, undefined, { signal });
  }
}
