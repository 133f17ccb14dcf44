// What a conversation's commands show.
import type { CuebusClient } from "@cuebus/client/source";
import type { Task, Usage } from "@cuebus/protocol/api";
import { plural, totals } from "../display/figures.ts";
import type { Line, Style } from "../display/screen.ts";

const DIFF_STYLES: [RegExp, Style][] = [
  [/^diff --git /, "bold"],
  [/^@@/, "cyan"],
  [/^\+/, "green"],
  [/^-/, "red"],
];

export async function diffLines(client: CuebusClient, taskId: string): Promise<Line[]> {
  const patch = Buffer.concat(await Array.fromAsync(client.tasks.diffFiles({ taskId }), ({ data }) => data)).toString();
  // A binary file's content is for `git apply`, and tells a person nothing.
  const readable = patch.replace(/^GIT binary patch\n(?:(?!diff --git ).*\n)*/gm, "A binary file\n");
  const lines = readable === "" ? [] : readable.replace(/\r?\n$/, "").split(/\r?\n/);
  return lines.map((text) => ({ text, style: DIFF_STYLES.find(([start]) => start.test(text))?.[1] }));
}

export async function costLines(client: CuebusClient, taskId: string): Promise<Line[]> {
  const last = await client.task(taskId).get();
  const others = (await Array.fromAsync(client.list({ contextId: last.contextId }))).filter(({ id }) => id !== taskId);
  const turns = [...others, last];
  const steps = turns.reduce((sum, turn) => sum + turn.steps, 0);
  return [
    { text: `Last turn: ${totals(last.steps, last.usage)}` },
    { text: `In all, ${plural(turns.length, "turn")}: ${totals(steps, usageOf(turns))}` },
  ];
}

/** A figure is unknown if it is for any turn in which the model replied. */
function usageOf(turns: Task[]): Usage {
  const figures = ["inputTokens", "outputTokens", "cacheReadTokens", "costUsd"] as const;
  const sums = figures.map((figure) => {
    const values = turns.map(({ steps, usage }) => usage?.[figure] ?? (steps === 0 ? 0 : Number.NaN));
    const sum = values.reduce((one, other) => one + other, 0);
    return [figure, Number.isNaN(sum) ? undefined : sum];
  });
  return Object.fromEntries(sums);
}
