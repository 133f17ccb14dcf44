// The calls of agents that may do different things take turns, since all that runs at once gets only what all may.
import { isDeepStrictEqual } from "node:util";
import { functionNamed } from "@cuebus/functions";
import type { SandboxCall } from "@cuebus/protocol";
import type { Bound } from "@cuebus/task";
import { outsidePartOf } from "./outside/occupancy.ts";

interface Turn {
  skills: string[] | undefined;
  /** Absent for a call that only works on files. */
  outside: { policy: Bound } | undefined;
  start(): void;
}

function clash(one: Turn, other: Turn): boolean {
  const differOutside = one.outside && other.outside && !isDeepStrictEqual(one.outside, other.outside);
  return differOutside || !isDeepStrictEqual(one.skills, other.skills);
}

export class CallTurns {
  /** Those that run and those that wait, as they came. */
  readonly #turns: Turn[] = [];

  /** A call starts once no earlier one clashes with it, so none waits for ever. */
  async take(call: SandboxCall, policy: Bound, work: () => Promise<void>): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const { changes = true, file } = functionNamed(call.name) ?? {};
    const outside = changes && !file ? { policy: outsidePartOf(policy) } : undefined;
    const turn = { skills: policy?.skills, outside, start: resolve };
    this.#turns.push(turn);
    this.#advance();
    try {
      await promise;
      await work();
    } finally {
      this.#turns.splice(this.#turns.indexOf(turn), 1);
      this.#advance();
    }
  }

  #advance(): void {
    const kinds: Turn[] = [];
    for (const turn of this.#turns) {
      if (!kinds.some((earlier) => clash(earlier, turn))) turn.start();
      if (!kinds.some((earlier) => !clash(earlier, turn) && !earlier.outside === !turn.outside)) kinds.push(turn);
    }
  }
}
