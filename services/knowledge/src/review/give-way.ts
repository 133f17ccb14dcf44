import { type Bus, Doorbell } from "@cuebus/actors";
import { taskIndex } from "@cuebus/task";

/**
 * Does `work` while none of the tenant's tasks is running, and starts it over if one begins meanwhile.
 * A model on this machine's own processors serves a review only by making an answer wait.
 */
export async function whileIdle<T>(
  bus: Bus,
  tenant: string,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const running = new Set<string>();
  const doorbell = new Doorbell();
  let attempt = new AbortController();
  const stop = await taskIndex(bus, tenant).follow(({ key, value }) => {
    if (value?.state === "submitted" || value?.state === "working") running.add(key);
    else running.delete(key);
    if (running.size > 0) attempt.abort();
    else doorbell.ring();
  });
  try {
    for (;;) {
      while (running.size > 0 && !signal.aborted) await doorbell.wait({ signal });
      signal.throwIfAborted();
      attempt = new AbortController();
      try {
        return await work(AbortSignal.any([signal, attempt.signal]));
      } catch (error) {
        if (!attempt.signal.aborted) throw error;
      }
    }
  } finally {
    stop();
  }
}
