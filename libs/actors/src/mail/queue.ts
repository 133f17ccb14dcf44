import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@cuebus/system";
import type { Consumer, ConsumerMessages, JsMsg } from "@nats-io/jetstream";
import { LRUCache } from "lru-cache";
import type { Bus } from "../bus.ts";
import { Doorbell } from "../doorbell.ts";
import type { Link } from "../nats/link.ts";
import { persist } from "../nats/persist.ts";
import type { Streams } from "../nats/streams.ts";
import type { Slots } from "../worker/observers.ts";
import { type ConsumerOptions, ensureConsumer, relyOnLease } from "./consumer.ts";

/** Shorter than a lease, or a frozen worker's open pull would swallow the redelivery of its own message. */
const PULL_EXPIRY_MS = 1_000;
const MAX_PULL = 256;
const CHECK_EVERY_MS = 5_000;
const AFTER_FAILURE_MS = 250;
const MIN_REST_MS = 2_000;
/** NATS delivers again before it delivers anew, so letters that came round too often would starve all others. */
const REST_PER_LETTER_MS = 50;
const LONGEST_ROUND_MS = 60_000;

export interface QueueOptions extends ConsumerOptions {
  slots: number;
}

/** Pulls a role's mail, one message for each free slot, and keeps the lease on each while `handle` works on it. */
export class Queue {
  /** Why it cannot pull. */
  trouble: string | undefined;
  readonly #link: Link;
  readonly #streams: Streams;
  readonly #options: QueueOptions;
  readonly #held = new Map<JsMsg, Promise<void>>();
  /** By sequence. They keep their leases, and take no slot. */
  readonly #aside = new Map<number, JsMsg>();
  /** By sequence. */
  readonly #passedOn = new LRUCache<number, "going round" | "resting">({ ttl: LONGEST_ROUND_MS, ttlAutopurge: true });
  readonly #slotFreed = new Doorbell();
  #pull: ConsumerMessages | undefined;
  #pulling: Promise<void> | undefined;
  #heartbeat: NodeJS.Timeout | undefined;
  #open = true;
  readonly #checkIsDue = new Doorbell();
  #letGoOfLease = (): void => {};

  constructor({ link, streams }: Bus, options: QueueOptions) {
    this.#link = link;
    this.#streams = streams;
    this.#options = options;
  }

  /** `handle` must not throw. */
  async start(handle: (message: JsMsg) => Promise<void>): Promise<void> {
    this.#letGoOfLease = relyOnLease(this.#link, this.#options);
    const { consumer } = await this.#check().catch((error) => {
      this.#letGoOfLease();
      throw error;
    });
    void this.#checkForever();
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
    this.#checkIsDue.ring();
    await this.#pull?.close();
    await this.#pulling;
    await this.flush();
  }

  setAside(message: JsMsg): void {
    this.#aside.set(message.seq, message);
  }

  /**
   * Given back at once, a message goes to the next replica in turn. After a delay it would mostly come to the same one,
   * so it rests only when it has been all the way round.
   */
  passOn(message: JsMsg): void {
    const rests = this.#passedOn.get(message.seq) === "going round";
    const restMs = Math.max(MIN_REST_MS, this.#passedOn.size * REST_PER_LETTER_MS);
    this.#passedOn.set(message.seq, rests ? "resting" : "going round", { ttl: restMs + LONGEST_ROUND_MS });
    message.nak(rests ? restMs : undefined);
  }

  /** Has those that were set aside delivered again. */
  giveBack(isDue: (mailbox: string) => boolean): void {
    for (const [sequence, message] of this.#aside) {
      if (!isDue(message.subject)) continue;
      this.#aside.delete(sequence);
      if (!this.#link.connection.isClosed()) message.nak();
    }
  }

  get slots(): Slots {
    return { role: this.#options.role, used: this.#held.size, total: this.#options.slots };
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
    this.#letGoOfLease();
    this.#passedOn.clear();
    this.giveBack(() => true);
  }

  get #isPulling(): boolean {
    return this.#open && !this.#link.connection.isClosed();
  }

  #check(): ReturnType<typeof ensureConsumer> {
    return persist(this.#link.connection, async () => {
      await this.#streams.look();
      return ensureConsumer(this.#link, this.#options);
    });
  }

  /** A pull that gets nothing looks the same whether the queue is empty or gone. */
  async #checkForever(): Promise<void> {
    const { log } = this.#options;
    for (;;) {
      await this.#checkIsDue.wait({ ms: this.trouble ? PULL_EXPIRY_MS : CHECK_EVERY_MS });
      if (!this.#isPulling) return;
      try {
        if ((await this.#check()).isNew) log.warn("the role's consumer was gone, and has been made again");
        if (this.trouble) log.info("the worker takes work again");
        this.trouble = undefined;
        this.#slotFreed.ring();
      } catch (err) {
        const trouble = `The role ${this.#options.role} can take no work. ${messageOf(err)}`;
        if (this.#isPulling && trouble !== this.trouble) log.error({ err }, "the worker can take no work");
        this.trouble = trouble;
      }
    }
  }

  async #pullForever(consumer: Consumer, handle: (message: JsMsg) => Promise<void>): Promise<void> {
    while (this.#isPulling) {
      const free = this.#options.slots - this.#held.size;
      if (free <= 0 || this.trouble) {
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
        this.#options.log.debug({ err: error }, "a pull failed");
        this.#checkIsDue.ring();
        await sleep(AFTER_FAILURE_MS);
      }
    }
  }
}
