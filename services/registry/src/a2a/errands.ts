// The errands that this replica runs. They are a cache of what the actors' journals ask for, and any replica can redo one.
import { setTimeout as sleep } from "node:timers/promises";
import type { Address, Service } from "@cuebus/actors";
import { everyApi } from "@cuebus/registry";
import { z } from "zod";
import type { Runtime } from "../runtime.ts";
import { Errand, type Order, REMOVED } from "./errand.ts";

/** For a message on its way to name its task, which can then be canceled or followed from elsewhere. */
const LAST_REPLY_MS = 10_000;
/** A finished errand still counts as running for so long, since its report may not have reached the actor. */
const LINGER_MS = 5 * 60_000;

/** Says whether that turn is being run. Any other turn of the actor is stopped. */
const Question = z.object({ actor: z.string(), turn: z.int().optional() });
type Question = z.infer<typeof Question>;

interface Running {
  order: Order;
  errand: Errand;
  isOver: boolean;
  stop(graceMs: number): Promise<void>;
}

const nameOf = ({ tenant, task, actor }: Address): string => `${tenant}/${task}/${actor}`;
const serviceOf = (replica: string): string => `registry-errands-${replica}`;

export class Errands {
  readonly replica: string;
  readonly #runtime: Runtime;
  readonly #running = new Map<string, Running>();
  #service: Service | undefined;
  #unsubscribe: (() => void)[] = [];

  private constructor(runtime: Runtime, replica: string) {
    this.#runtime = runtime;
    this.replica = replica;
  }

  static async open(runtime: Runtime, replica: string): Promise<Errands> {
    const { bus } = runtime;
    const errands = new Errands(runtime, replica);
    errands.#service = await bus.serve(serviceOf(replica), Question, (question) => errands.#answer(question));
    errands.#unsubscribe = [
      bus.threads.onPurge(({ tenant, thread }) =>
        errands.#abandon(({ address }) => address.tenant === tenant && address.thread === thread),
      ),
      bus.holds.onChange(({ task }) => errands.#stopHeld(task)),
      await everyApi(bus, "a2a-agents").follow(({ tenant, key, value }) => {
        if (!value)
          errands.#abandon(({ address, open }) => address.tenant === tenant && open.work.agent === key, REMOVED);
      }),
    ];
    return errands;
  }

  /** Whether that replica runs this turn. It stops any other, so with no turn it stops the actor's errand. */
  async runs(replica: string, address: Address, turn?: number): Promise<boolean> {
    const question = { actor: nameOf(address), turn };
    if (replica === this.replica) return this.#answer(question);
    const options = { mayBeAbsent: true, timeoutMs: LAST_REPLY_MS };
    return this.#runtime.bus.ask(serviceOf(replica), question, z.boolean(), options).catch(() => false);
  }

  start(order: Order): void {
    const name = nameOf(order.address);
    void this.#running.get(name)?.stop(LAST_REPLY_MS);
    const [stopping, cut] = [new AbortController(), new AbortController()];
    const errand = new Errand(this.#runtime, order);
    const forget = (): unknown => this.#running.get(name) === running && this.#running.delete(name);
    const done = errand.run(stopping.signal, cut.signal).then(
      () => {
        running.isOver = true;
        setTimeout(forget, LINGER_MS).unref();
      },
      (err) => {
        if (!stopping.signal.aborted)
          this.#runtime.log.warn({ err, task: order.address.task }, "an errand failed, and will run again");
        forget();
      },
    );
    const running: Running = {
      order,
      errand,
      isOver: false,
      async stop(graceMs) {
        stopping.abort();
        await Promise.race([done, sleep(graceMs, undefined, { ref: false })]);
        cut.abort();
        await done;
        forget();
      },
    };
    this.#running.set(name, running);
  }

  /** Hands every errand over: its actor is woken, and finds that nobody runs it. */
  async close(graceMs: number): Promise<void> {
    for (const unsubscribe of this.#unsubscribe) unsubscribe();
    const unfinished = [...this.#running.values()].filter(({ isOver }) => !isOver);
    await Promise.all(unfinished.map((running) => running.stop(graceMs)));
    await this.#service?.stop();
    const wake = { id: `left:${this.replica}`, body: { type: "wake" } };
    await Promise.allSettled(unfinished.map(({ order }) => this.#runtime.bus.mail.send(order.address, wake)));
  }

  #answer({ actor, turn }: Question): boolean {
    const running = this.#running.get(actor);
    if (running && running.order.turn === turn) return true;
    void running?.stop(LAST_REPLY_MS);
    return false;
  }

  /** A task that a person has stopped sends nothing. Its actor's next wake waits, and then starts the errand again. */
  #stopHeld(task: string | undefined): void {
    for (const running of this.#running.values()) {
      const { address } = running.order;
      if (running.isOver || (task ?? address.task) !== address.task) continue;
      this.#runtime.bus.holds
        .has(address)
        .then((isHeld) => (isHeld ? running.stop(LAST_REPLY_MS) : undefined))
        .catch((err) => this.#runtime.log.warn({ err }, "an errand was not held"));
    }
  }

  #abandon(isHit: (order: Order) => boolean, cause?: string): void {
    for (const running of this.#running.values()) {
      if (running.isOver || !isHit(running.order)) continue;
      const { errand } = running;
      running
        .stop(LAST_REPLY_MS)
        .then(() => Promise.all([errand.cancel(), cause && errand.fail(cause)]))
        .catch((err) => this.#runtime.log.warn({ err }, "an errand was not ended"));
    }
  }
}
