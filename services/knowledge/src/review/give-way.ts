import { type Address, type Bus, Doorbell } from "@cuebus/actors";
import { ROOT_AGENT } from "@cuebus/protocol";
import { taskIndex, taskKeyOf } from "@cuebus/task";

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
  const unfinished = new Map<string, Address>();
  const doorbell = new Doorbell();
  const stopFollowing = await taskIndex(bus, tenant).follow(({ key: task, value }) => {
    const key = taskKeyOf(tenant, task);
    const isOpen = value?.state === "submitted" || value?.state === "working";
    if (key && isOpen) unfinished.set(task, { ...key, role: value.agent, actor: ROOT_AGENT });
    else unfinished.delete(task);
    doorbell.ring();
  });
  const stopListening = bus.holds.onChange(() => doorbell.ring());

  /** A task that is stopped, or that nothing serves, uses no model, and may stay so for good. */
  async function until(wantsBusy: boolean, stop: AbortSignal): Promise<void> {
    while (!stop.aborted) {
      const held = await Promise.all(unfinished.values().map((agent) => bus.holds.has(agent)));
      if (held.includes(false) === wantsBusy) return;
      await doorbell.wait({ signal: stop });
    }
  }

  try {
    for (;;) {
      await until(false, signal);
      signal.throwIfAborted();
      const attempt = new AbortController();
      const watching = until(true, attempt.signal).finally(() => attempt.abort());
      watching.catch(() => {});
      try {
        return await work(AbortSignal.any([signal, attempt.signal]));
      } catch (error) {
        if (!attempt.signal.aborted) throw error;
      } finally {
        attempt.abort();
        await watching;
      }
    }
  } finally {
    stopListening();
    stopFollowing();
  }
}
