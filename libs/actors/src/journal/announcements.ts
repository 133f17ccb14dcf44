import type { NatsConnection, Subscription } from "@nats-io/transport-node";
import { Doorbell } from "../doorbell.ts";

/** Announcements are not stored, so a reader also looks now and then for what a lost connection hid. */
export const LOOK_AGAIN_MS = 5_000;
const LAGGING_REPLICA_MS = 10;

/** Tells a reader of a stream when to look again. Make it before the first look. */
export class Announcements {
  readonly #doorbell = new Doorbell();
  readonly #subscription: Subscription;
  #newest: number;
  #pauseMs = LAGGING_REPLICA_MS;

  /** `expected` is a sequence that is known to exist. */
  constructor(connection: NatsConnection, subject: string, expected = 0) {
    this.#newest = expected;
    this.#subscription = connection.subscribe(subject, {
      callback: (error, message) => {
        if (!error) this.#newest = Math.max(this.#newest, Number(message.headers?.get("Nats-Sequence") ?? 0));
        this.#pauseMs = LAGGING_REPLICA_MS;
        this.#doorbell.ring();
      },
    });
  }

  /** Waits for news. While what was announced is unread, the pauses start short: a replica lags, or it was deleted. */
  async wait(lastRead: number, signal: AbortSignal): Promise<void> {
    const isBehind = lastRead < this.#newest;
    const ms = isBehind ? this.#pauseMs : LOOK_AGAIN_MS;
    if (isBehind) this.#pauseMs = Math.min(LOOK_AGAIN_MS, 1.5 * this.#pauseMs);
    await this.#doorbell.wait({ signal, ms });
  }

  close(): void {
    this.#subscription.unsubscribe();
  }
}
