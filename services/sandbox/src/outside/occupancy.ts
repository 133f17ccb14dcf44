// Whose a request is. A task's agents share one sandbox and one user, so any process can use any socket or environment
// in it, and the only sure thing is which agents have run something since it was last empty of processes.
import { setMaxListeners } from "node:events";
import { isDeepStrictEqual } from "node:util";
import { type Bound, meet } from "@cuebus/task";
import pLimit from "p-limit";
import { z } from "zod";
import { type Channel, Refusal } from "../channel.ts";

/** The time from one moment with no process to the next. Its policy only narrows, so no late request gains by waiting. */
export class Tenure extends EventTarget {
  readonly number: number;
  policy: Bound;

  constructor(number: number, policy: Bound) {
    super();
    // Each lane and each tunnel listens.
    setMaxListeners(0, this);
    this.number = number;
    this.policy = policy;
  }
}

/** The part of a policy that bears on what a command does beyond the sandbox. */
export function outsidePartOf({ apis, hosts, opensHosts, approve }: Bound = {}): Bound {
  return meet({ apis, hosts, opensHosts, approve: approve === "always" ? "writes" : approve });
}

export class Occupancy {
  readonly #channel: Channel;
  readonly #inTurn = pLimit(1);
  #tenure = new Tenure(0, undefined);
  #isGuarded: Promise<boolean> | undefined;
  #running = 0;

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  /** Does the work of an agent with this policy. `isNarrowed`: another agent's processes leave it less than its own. */
  async host<T>(policy: Bound, work: (tenure: Tenure, isNarrowed: boolean) => Promise<T>): Promise<T> {
    const own = outsidePartOf(policy);
    const tenure = await this.#inTurn(() => this.#enter(own));
    try {
      return await work(tenure, !isDeepStrictEqual(tenure.policy, own));
    } finally {
      this.#running--;
    }
  }

  async #enter(own: Bound): Promise<Tenure> {
    // Before such an agent runs anything, since it could otherwise speak for the supervisor.
    if (own) this.#isGuarded ??= this.#ask("guard");
    const isGuarded = await this.#isGuarded;
    const shared = meet(this.#tenure.policy, own);
    const earlier = this.#tenure;
    if (!isDeepStrictEqual(shared, own) && this.#running === 0 && isGuarded && (await this.#ask("vacate"))) {
      this.#tenure = new Tenure(earlier.number + 1, own);
      earlier.dispatchEvent(new Event("end"));
    } else if (!isDeepStrictEqual(shared, earlier.policy)) {
      earlier.policy = shared;
      earlier.dispatchEvent(new Event("narrow"));
    }
    this.#running++;
    return this.#tenure;
  }

  async #ask(op: string): Promise<boolean> {
    try {
      await this.#channel.ask({ op }, z.unknown());
      return true;
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
  }
}
