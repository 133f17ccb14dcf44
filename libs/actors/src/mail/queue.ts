import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "@cuebus/system";
import { AckPolicy, type Consumer, type ConsumerMessages, type JsMsg } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { subjectOf } from "../address.ts";
import { Doorbell } from "../doorbell.ts";
import { persist } from "../nats/persist.ts";
import { type Link, MAIL } from "../nats/streams.ts";

/** Shorter than a lease, or a frozen worker's open pull would swallow the redelivery of its own message. */
const PULL_EXPIRY_MS = 1_000;
const MAX_PULL = 256;

export interface QueueOptions {
  role: string;
  slots: number;
  leaseMs: number;
  log: Logger;
}

/** Pulls a role's mail, one message for each free slot, and keeps the lease on each while `handle` works on it. */
export class Queue {
  readonly #link: Link;
  readonly #options: QueueOptions;
  readonly #held = new Map<JsMsg, Promise<void>>();
  /** By sequence. They keep their leases, and take no slot. */
  readonly #aside = new Map<number, JsMsg>();
  readonly #slotFreed = new Doorbell();
  #pull: ConsumerMessages | undefined;
  #pulling: Promise<void> | undefined;
  #heartbeat: NodeJS.Timeout | undefined;
  #open = true;

  constructor(link: Link, options: QueueOptions) {
    this.#link = link;
    this.#options = options;
  }

  /** `handle` must not throw. */
  async start(handle: (message: JsMsg) => Promise<void>): Promise<void> {
    const consumer = await this.#ensureConsumer();
    this.#heartbeat = setInterval(() => {
      if (this.#link.connection.isClosed()) return;
      for (const message of [...this.#held.keys(), ...this.#aside.values()]) message.working();
    }, this.#options.leaseMs / 4);
    this.#pulling = this.#pullForever(consumer, handle);
  }

  /** Resolves once the server knows, so that a message which is given back goes to another worker. */
  async stopPulling(): Promise<void> {
    this.#open = false;
    this.#slotFreed.ring();
    await this.#pull?.close();
    await this.#pulling;
    await this.flush();
  }

  setAside(message: JsMsg): void {
    this.#aside.set(message.seq, message);
  }

  /** Has those that were set aside delivered again. */
  giveBack(isDue: (mailbox: string) => boolean): void {
    for (const [sequence, message] of this.#aside) {
      if (!isDue(message.subject)) continue;
      this.#aside.delete(sequence);
      if (!this.#link.connection.isClosed()) message.nak();
    }
  }

  get used(): number {
    return this.#held.size;
  }

  async idle(): Promise<void> {
    await Promise.all(this.#held.values());
  }

  /** Waits for the server to have what was sent, but not for one that is away. */
  async flush(): Promise<void> {
    await Promise.race([this.#link.connection.flush().catch(() => {}), sleep(PULL_EXPIRY_MS, null, { ref: false })]);
  }

  close(): void {
    clearInterval(this.#heartbeat);
    this.giveBack(() => true);
  }

  #ensureConsumer(): Promise<Consumer> {
    const { connection, manager, jetstream } = this.#link;
    const { role, leaseMs } = this.#options;
    return persist(connection, async () => {
      const config = {
        durable_name: role,
        filter_subject: `${subjectOf("mail", role)}.>`,
        ack_policy: AckPolicy.Explicit,
        ack_wait: nanos(leaseMs),
        // The defaults would cap the running actors, and strand a message after some deliveries.
        max_ack_pending: -1,
        max_deliver: -1,
      };
      // Adding fails where the consumer exists with another lease.
      const info = await manager.consumers.add(MAIL, config).catch(() => manager.consumers.update(MAIL, role, config));
      return jetstream.consumers.getConsumerFromInfo(info);
    });
  }

  async #pullForever(consumer: Consumer, handle: (message: JsMsg) => Promise<void>): Promise<void> {
    while (this.#open && !this.#link.connection.isClosed()) {
      const free = this.#options.slots - this.#held.size;
      if (free <= 0) {
        await this.#slotFreed.wait();
        continue;
      }
      try {
        this.#pull = await consumer.fetch({ max_messages: Math.min(free, MAX_PULL), expires: PULL_EXPIRY_MS });
        if (!this.#open) void this.#pull.close();
        for await (const message of this.#pull) {
          const handled = handle(message).finally(() => {
            this.#held.delete(message);
            this.#slotFreed.ring();
          });
          this.#held.set(message, handled);
        }
      } catch (error) {
        this.#options.log.debug({ err: error, role: this.#options.role }, "a pull failed");
        await sleep(100);
      }
    }
  }
}
