import type { Address } from "../address.ts";

export interface HoldChange {
  /** By default, any. */
  task?: string | undefined;
  /** How long its running actors get to reach a good point, if they are now held. */
  graceMs?: number | undefined;
}

/**
 * The actors that this process's workers do not run for now. One that is running is handed over, as when a worker
 * stops. Its mail stays in its mailbox, takes no slot, and goes to no other worker meanwhile.
 */
export class Holds {
  #rule: (address: Address) => boolean | Promise<boolean> = () => false;
  readonly #listeners = new Set<(change: HoldChange) => void>();
  /** Rises with each change, so that an answer which took a while can be known to be stale. */
  version = 0;

  /** Before any worker starts. Whoever sets the rule calls `changed` whenever it may answer differently. */
  decideBy(rule: (address: Address) => boolean | Promise<boolean>): void {
    this.#rule = rule;
  }

  async has(address: Address): Promise<boolean> {
    return this.#rule(address);
  }

  changed(change: HoldChange): void {
    this.version++;
    for (const listener of this.#listeners) listener(change);
  }

  onChange(listener: (change: HoldChange) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
