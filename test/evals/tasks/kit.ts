// What the tasks of the starter suite are written with.
import { hash } from "node:crypto";

export interface StarterTask {
  id: string;
  task: string;
  files?: Record<string, string>;
  answer?: string;
  check?: string;
  checkFiles?: Record<string, string>;
  maxSteps: number;
  /** Commands, one a step. The reply is what the last one prints. Neither list goes into the suite. */
  solution: string[];
  /** The same for a likely mistake. */
  mistake: string[];
}

/** Numbers that look random and are the same on every machine. */
export function dice(seed: string) {
  let rolls = 0;
  const below = (bound: number): number => hash("sha256", `${seed} ${rolls++}`, "buffer").readUInt32BE() % bound;
  return { below, pick: <Item>(items: Item[]): Item => items[below(items.length)] as Item };
}

export const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

export const lines = (rows: string[]): string => `${rows.join("\n")}\n`;

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export const writes = (path: string, text: string): string => `cat > ${path} <<'END'\n${text}\nEND`;

/** Passes if the reply's last number is this one, with or without commas. */
export const endsWithNumber = (value: number): string =>
  `[ "$(tr -d , < "$ANSWER_FILE" | grep -oE '[0-9]+([.][0-9]+)?' | tail -1)" = ${value} ]`;

/** Passes if, of all that fits the pattern, the reply names these and nothing else. */
export const namesOnly = (pattern: string, ...values: string[]): string =>
  `[ "$(grep -oE '${pattern}' "$ANSWER_FILE" | sort -u | xargs)" = "${values.toSorted().join(" ")}" ]`;

/** It compares what is printed, since the agent's code could end a test early with any status. */
export function prints(command: string, expected: string, checkFiles: Record<string, string> = {}) {
  return {
    check: `set -o pipefail; { ${command}; } | diff - "$CHECK_FILES/expected.txt"`,
    checkFiles: { ...checkFiles, "expected.txt": expected },
  };
}

export const NAMES = ["Ada", "Bruno", "Chen", "Dara", "Emil", "Farah", "Goran", "Hana", "Ivo", "Jun", "Kofi", "Lena"];
