import { hash } from "node:crypto";

export interface Random {
  /** From 0 up to 1. */
  next(): number;
  between(low: number, high: number): number;
  pick<T>(choices: readonly T[]): T;
}

/** A seed fixes the tasks, the faults and the provider's errors. How they interleave is up to the machine. */
export function seeded(...seed: (string | number)[]): Random {
  let count = 0;
  const next = (): number => hash("sha256", `${seed} ${count++}`, "buffer").readUInt32BE() / 2 ** 32;
  return {
    next,
    between: (low, high) => Math.round(low + next() * (high - low)),
    pick: (choices) => choices[Math.floor(next() * choices.length)],
  };
}
