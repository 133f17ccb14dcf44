// What a process can learn about its own workers, for metrics and traces.
import type { Address } from "../address.ts";

export interface Commit {
  address: Address;
  entries: readonly unknown[];
  sequence: number;
  /** The sequence of this actor's last record with entries before this one, or 0. */
  previous: number;
  /** Milliseconds since 1970, as stored in the record. */
  at: number;
  /** How long the append took. */
  tookMs: number;
}

export interface Takeover {
  address: Address;
  cause: "crash" | "handover";
  /** Runs in a row that have vanished or thrown. */
  crashes: number;
}

export interface Observer {
  /** After each stored step that has entries. */
  onCommit?(commit: Commit): void;
  onTakeover?(takeover: Takeover): void;
}

export interface Slots {
  role: string;
  used: number;
  total: number;
}

export class Observers {
  readonly observers = new Set<Observer>();
  readonly workers = new Set<{ slots: Slots; trouble: string | undefined }>();

  tell(call: (observer: Observer) => void): void {
    for (const observer of this.observers) {
      try {
        call(observer);
      } catch (error) {
        // A fault in telemetry must not fail a step that is stored already.
        process.emitWarning(error instanceof Error ? error : String(error));
      }
    }
  }
}
