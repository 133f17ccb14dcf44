// A sandbox may have hundreds of requests open, so those that take megabytes of memory take turns.
import { once } from "node:events";
import pLimit, { type LimitFunction } from "p-limit";

export class Turns {
  readonly #atOnce: number;
  readonly #queues = new Map<string, { inTurn: LimitFunction; users: number }>();

  /** Owners queue apart, so that one who stalls holds up no other. */
  constructor(atOnce: number) {
    this.#atOnce = atOnce;
  }

  /** Resolves when the turn has come. It lasts until `over` aborts, and this rejects if that comes first. */
  async take(owner: string, over: AbortSignal): Promise<void> {
    over.throwIfAborted();
    const queue = this.#queues.get(owner) ?? { inTurn: pLimit(this.#atOnce), users: 0 };
    this.#queues.set(owner, queue);
    queue.users++;
    const ended = once(over, "abort");
    await new Promise<void>((resolve, reject) => {
      ended.then(() => reject(over.reason));
      queue.inTurn(async () => {
        resolve();
        await ended;
        if (--queue.users === 0) this.#queues.delete(owner);
      });
    });
  }
}
