import type { NatsConnection, Subscription } from "@nats-io/transport-node";
import { Doorbell } from "../doorbell.ts";
import { LATEST } from "./read.ts";

/** Announcements are not stored, so a reader also looks now and then for what a lost connection hid. */
export const LOOK_AGAIN_MS = 5_000;

/** Tells a reader of a stream when to look again. Make it before the first look. */
export class Announcements {
  readonly #doorbell = new Doorbell();
  readonly #subscription: Subscription;
  #newest = 0;

  /** `onRemoval` is told the subject of an announcement that is of no stored message. */
  constructor(connection: NatsConnection, subject: string, onRemoval?: (subject: string) => void) {
    this.#subscription = connection.subscribe(subject, {
      callback: (error, message) => {
        const sequence = error ? 0 : Number(message.headers?.get("Nats-Sequence") ?? 0);
        this.#newest = Math.max(this.#newest, sequence);
        if (!error && !sequence) onRemoval?.(message.subject);
        this.#doorbell.ring();
      },
    });
  }

  /** Waits for news, and says through which sequence to read. */
  async wait(signal: AbortSignal): Promise<number> {
    await this.#doorbell.wait({ signal, ms: LOOK_AGAIN_MS });
    const newest = this.#newest;
    this.#newest = 0;
    return newest || LATEST;
  }

  close(): void {
    this.#subscription.unsubscribe();
  }
}
