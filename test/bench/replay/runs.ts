// The shapes of real runs. README.md gives their source.
import { readFileSync } from "node:fs";
import { z } from "zod";

const count = z.int().nonnegative();

/**
 * A text's length, then pairs of an offset and the fact that stands there. A fact is a line that a later edit replaces,
 * or a name that the model first met in an output and later used.
 */
const Shape = z.tuple([count], count).transform(([length, ...pairs]) => ({
  length,
  facts: pairs.flatMap((offset, index) => (index % 2 === 0 ? { offset, fact: count.parse(pairs[index + 1]) } : [])),
}));
export type Shape = z.infer<typeof Shape>;

/** What the model did, what it said beside that, its command or file, the result, and the facts that it drew on. */
const RunStep = z
  .tuple([z.enum(["run", "read", "write"]), Shape, Shape, Shape, z.array(count)])
  .transform(([kind, said, given, result, needs]) => ({ kind, said, given, result, needs }));
export type RunStep = z.infer<typeof RunStep>;

/** `task` is the length of the user's words. */
const Run = z.object({ task: count, steps: z.array(RunStep) });
export type Run = z.infer<typeof Run>;

export function loadRuns(): Run[] {
  const lines = readFileSync(new URL("runs.jsonl", import.meta.url), "utf8").trim();
  return lines.split("\n").map((line) => Run.parse(JSON.parse(line)));
}
